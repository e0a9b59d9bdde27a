# Checks what docs/jka.md says of the algebra. A failed check raises.
load("groups.sage")
load("protocols.sage")
set_random_seed(0)


def honest_runs():
    for group in (curve25519, p256, ristretto255):
        assert (group.order * group.G).is_zero()
        for variant in VARIANTS:
            D1, D2 = run(*parties(variant, group))
            assert D1 == D2
        print(f"{group.name}: the parties agree in all {len(VARIANTS)} variants")


def identities():
    R.<t, t1, t2, s1, e1, s2, e2, m> = ZZ[]
    D = (t * s1 + e1) * (t * s2 + e2)
    assert D == t^2 * s1 * s2 + t * s1 * e2 + t * e1 * s2 + e1 * e2  # equation 8
    assert D.subs(e2=m - t * s2) == m * (t * s1 + e1)  # equation 7
    # With another t than the one that Mallory used, a product of two secrets is left.
    assert D.subs(e2=m - t1 * s2).coefficient({e1: 1, s2: 1, s1: 0}) == t - t1
    # In P06 the peer's coefficient is t1 alone, so t2 does not protect it.
    assert ((t2 * s1 + e1) * (t1 * s2 + e2)).subs(e2=m - t1 * s2) == m * (t2 * s1 + e1)
    print("The identities hold over a polynomial ring")


def label_slip():
    class AsListed(P1):
        t2_label = b"t1"

    p1, p2 = parties("P04", curve25519, first=AsListed)
    D1, D2 = run(p1, p2)
    assert D1 != D2
    # The listing's P2 reuses P1's variable t2, which hides the slip.
    t = p1.t(b"t1", p1.E) + p1.t(b"t1", p2.E)
    assert D1 == [(t * p2.s + p2.e) * (t * p1.S + p1.E)]
    print("Listing 1's label gives separate parties different secrets")


def cofactor():
    """Mallory, with a key of her own, adds a point of order 8 to her ephemeral. P1's D then
    gives away t*s1 + e1 modulo 8. One run tells nothing of s1, as e1 masks it. But when e1
    repeats, two values of t give s1 modulo 8."""
    candidates = (ell * montgomery.lift_x(x) for x in map(K, range(2, 100)) if montgomery.is_x_coord(x))
    T = next(point for point in candidates if not (4 * point).is_zero())
    s1, e1, own = (secret(curve25519) for _ in range(3))
    seen = {}
    while len(seen) < 2:
        p1, m = P1("P04", curve25519, s1, own * curve25519.G, e1), secret(curve25519)
        E2 = m * curve25519.G + T
        (D,) = p1.shared(E2)
        t, _ = p1.a_and_b(p1.t(b"t1", p1.E), p1.t(b"t2", E2))
        clean = (t * own + m) * (t * p1.S + p1.E)
        (residue,) = [k for k in range(8) if D == clean + k * T]  # she tries each on app1's tag
        assert residue == (t * s1 + e1) % 8
        seen[t % 2] = (t, residue)
    (t, residue), (other_t, other_residue) = seen.values()
    assert Mod(residue - other_residue, 8) / (t - other_t) == s1
    print("Without point validation, Curve25519 leaks t*s1 + e1 modulo 8")


honest_runs()
identities()
label_slip()
cofactor()
