# P01 to P06 and our three variants, in the paper's notation, over any group.
# Each party is an object of its own and computes only from what it is sent.
import hashlib

VARIANTS = "P01 P02 P03 P04 P05 P06 P04-unbound P05-unbound P06-uncommitted".split()


def sha512(label, data, length):
    return hashlib.sha512(label + data).digest()[:length]


class Party:
    def __init__(self, variant, group, s, peer_S, e, hash=sha512):
        self.variant, self.group, self.hash = variant, group, hash
        self.s, self.S, self.peer_S = s, s * group.G, peer_S
        self.e, self.E = e, e * group.G  # in P01, E is only a nonce
        self.commits = variant in ("P04", "P06", "P04-unbound")

    def t(self, label, E):
        digest = self.hash(label, self.group.encode(E), 64)
        return ZZ(int.from_bytes(digest, "little")) % self.group.order

    def h1(self, E1):
        return self.hash(b"h1", self.group.encode(E1), 32)

    def a_and_b(self, t1, t2):
        return (t2, t1) if self.variant.startswith("P06") else ((t1 + t2) % self.group.order,) * 2


class P1(Party):
    t2_label = b"t2"

    def opening(self):
        return self.h1(self.E) if self.commits else self.E

    def shared(self, E2, handed_t2=None):
        s1, e1, S2 = self.s, self.e, self.peer_S
        baselines = {"P01": [(s1, S2)], "P02": [(s1, E2), (e1, S2)], "P03": [(e1, E2), (e1, S2), (s1, E2)]}
        if self.variant in baselines:
            return [x * point for x, point in baselines[self.variant]]
        t2 = handed_t2 if self.variant.endswith("unbound") else self.t(self.t2_label, E2)
        a, b = self.a_and_b(self.t(b"t1", self.E), t2)
        return [(a * s1 + e1) * (b * S2 + E2)]


class P2(Party):
    def reply(self, opening):
        self.opening = opening
        return self.E

    def t2(self):
        return self.t(b"t2", self.E)

    def shared(self, E1):
        assert self.opening == (self.h1(E1) if self.commits else E1), "E1 is not what P1 opened with"
        s2, e2, S1 = self.s, self.e, self.peer_S
        baselines = {"P01": [(s2, S1)], "P02": [(e2, S1), (s2, E1)], "P03": [(e2, E1), (s2, E1), (e2, S1)]}
        if self.variant in baselines:
            return [x * point for x, point in baselines[self.variant]]
        a, b = self.a_and_b(self.t(b"t1", E1), self.t2())
        return [(b * s2 + e2) * (a * S1 + E1)]


def secret(group):
    return ZZ.random_element(1, group.order)


def parties(variant, group, secrets=None, hash=sha512, first=P1):
    s1, e1, s2, e2 = secrets or [secret(group) for _ in range(4)]
    return (
        first(variant, group, s1, s2 * group.G, e1, hash),
        P2(variant, group, s2, s1 * group.G, e2, hash),
    )


def run(p1, p2):
    """What each party computes in an honest run."""
    E2 = p2.reply(p1.opening())
    return p1.shared(E2, p2.t2()), p2.shared(p1.E)
