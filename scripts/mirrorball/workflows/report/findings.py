"""Ranks what the analysis found. A topic becomes a finding only through attacks that ran."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum

from mirrorball.families.agreement import late_identity
from mirrorball.families.noise.claims import payload_claim_id
from mirrorball.families.noise.goals import keys_in_play
from mirrorball.model.claims import Verdict
from mirrorball.model.script import Content
from mirrorball_ref.strobe import SECURITY_BITS

from .contents import Contents
from .protocol_report import ProtocolReport


class Rank(IntEnum):
    FAULT = 0  # of the suite, so its other results are in doubt
    HIGH = 1  # a promise fails with no secret leaked
    MEDIUM = 2  # it fails after a leak, or in one way of deploying the protocol
    CORRECTION = 3  # of a published result
    LOW = 4  # a known trade-off, or a narrower margin


@dataclass(frozen=True)
class Link:
    text: str
    href: str


@dataclass(frozen=True)
class Finding:
    rank: Rank
    title: str
    consequence: str
    remedy: str
    links: Sequence[Link]
    links_are: str = "Attacks"
    unaffected: Sequence[Link] = ()


Selector = Callable[[ProtocolReport], list[str]]


@dataclass(frozen=True)
class Topic:
    rank: Rank
    select: Selector  # the names of a protocol's attacks that show it
    title: str
    consequence: str
    remedy: str


def _altered(detail: str) -> Selector:
    """Attacks in which a later message is accepted although this part of an earlier one changed."""

    def select(report: ProtocolReport) -> list[str]:
        return [
            name
            for name, attack in report.attacks.items()
            if name in report.analysis.verdicts
            and any((s.action, s.detail) == ("deliver", detail) for s in attack.steps[:-1])
        ]

    return select


def _payloads(broken: str, despite: str | None = None) -> Selector:
    """Payloads that lack one claim, though they have another. Any psk stays secret."""

    def select(report: ProtocolReport) -> list[str]:
        if not (script := report.script):
            return []
        verdicts, has_psk = report.analysis.verdicts, script.pattern.psk_count > 0
        return [
            payload_claim_id(number, broken, has_psk)
            for number in script.message_numbers
            if not despite or verdicts[payload_claim_id(number, despite, has_psk)] is Verdict.HOLDS
        ]

    return select


def _in_clear_after_psk(report: ProtocolReport) -> list[str]:
    if not (script := report.script):
        return []
    fields = (script.field(number, Content.PAYLOAD) for number in script.message_numbers)
    return [
        payload_claim_id(field.message, "destination-2", with_psk=True)
        for field in fields
        if not field.is_encrypted and "psk" in keys_in_play(script, field, field.sender)
    ]


def _named(*names: str) -> Selector:
    """Our own JKA variants are weakened on purpose, so their attacks are no finding."""
    return lambda report: [] if report.is_ours else list(names)


TOPICS = (
    Topic(
        Rank.HIGH,
        _in_clear_after_psk,
        "A psk does not key Disco's state, so a payload travels in clear",
        "An eavesdropper reads a payload that Noise would encrypt under the psk.",
        "Leave that payload empty, and send secrets only after the first Diffie-Hellman.",
    ),
    Topic(
        Rank.HIGH,
        _altered("payload"),
        "A cleartext payload can be altered, and the handshake still completes",
        "The dialect does not absorb cleartext, so no later tag covers it. Whatever is "
        "negotiated there, such as a version, is the attacker's to choose.",
        "Absorb cleartext with CLR as the specification does, or confirm it in a keyed payload.",
    ),
    Topic(
        Rank.HIGH,
        _named("public-ephemeral-exposure", "ephemeral-reuse"),
        "JKA: a public ephemeral that is seen early or used twice lets the peer be impersonated",
        "No secret need leak. A device that precomputes an ephemeral and resends it on a retry "
        "accepts the attacker as its peer.",
        "Use a variant in which this holds, or make a new ephemeral for every attempt.",
    ),
    Topic(
        Rank.MEDIUM,
        _altered("static-key"),
        "The parties can finish with different bytes for one static key",
        "X25519 ignores bit 255, and the dialect does not absorb the key. A log or a deny list "
        "that compares bytes then sees another identity.",
        "Absorb the key as the specification does, or refuse keys with bit 255 set.",
    ),
    Topic(
        Rank.MEDIUM,
        _named(late_identity.NAME),
        "JKA: a responder that learns S1 after sending E2 accepts a key that nobody holds",
        "The attacker names a static key to suit the run. The paper leaves this order open; "
        "the reference fixes S1 first and is not affected.",
        "Fix the initiator's static key before sending E2.",
    ),
    Topic(
        Rank.MEDIUM,
        _named("app1-strong-forward-secrecy"),
        "JKA: app1 lacks strong forward secrecy",
        "Anyone can answer P1, record app1, and read it once P2's static secret leaks.",
        "Put nothing in app1 that must outlive that key. Wait for P2's tag.",
    ),
    Topic(
        Rank.MEDIUM,
        _payloads("no-reflection", despite="source-1"),
        "A party can be made to talk to itself under a psk",
        "A device that plays both roles with one psk accepts its own payload as its peer's.",
        "Use a psk for each direction, or put who plays which role in the prologue.",
    ),
    Topic(
        Rank.MEDIUM,
        _payloads("no-replay", despite="source-1"),
        "An authenticated payload can be replayed",
        "A recorded message is accepted again, so a command in it runs twice.",
        "Keep commands out of that payload, or put a counter or a time in it.",
    ),
    Topic(
        Rank.LOW,
        _named("kci", "forward-secrecy", "backward-secrecy", "ephemeral-leak"),
        "JKA: some variants do not survive the leak of a key",
        "A leaked static or ephemeral secret opens sessions, or lets a peer be impersonated.",
        "Use a variant in which all of these claims hold.",
    ),
    Topic(
        Rank.LOW,
        _payloads("source-2", despite="source-1"),
        "Key-compromise impersonation",
        "Whoever has the recipient's static key can forge this payload from any sender.",
        "Act only on payloads of source grade 2.",
    ),
    Topic(
        Rank.LOW,
        _payloads("destination-5", despite="destination-2"),
        "A payload to a known peer lacks strong forward secrecy",
        "A static key that leaks later can open it.",
        "Send lasting secrets only in payloads of destination grade 5.",
    ),
    Topic(
        Rank.LOW,
        lambda report: _payloads("source-1")(report) + _payloads("destination-2")(report),
        "A payload may come from anyone, or go to anyone",
        "The peer is anonymous or not yet authenticated, so an active attacker can stand in.",
        "Check each payload's grades on its pattern's page before you rely on it.",
    ),
    Topic(
        Rank.LOW,
        _named("initiator-hidden-active", "responder-hidden-active"),
        "A static public key can be learned",
        "An eavesdropper or an active attacker can identify the device, and so track it.",
        "Choose a pattern that sends the key only to an authenticated peer, or not at all.",
    ),
)


def _subject(report: ProtocolReport) -> object:
    """A pattern is the same subject in every dialect."""
    return report.script.pattern if report.script else report.protocol.name


def _finding(topic: Topic, reports: Sequence[ProtocolReport]) -> Iterator[Finding]:
    shown = {d: [name for name in topic.select(d) if name in d.attacks] for d in reports}
    shown = {report: names for report, names in shown.items() if names}
    # Another dialect is listed only for what the report's own dialect does not suffer from.
    firsts = {_subject(report): report for report in reversed(reports)}
    listed = [d for d in shown if (first := firsts[_subject(d)]) is d or first not in shown]

    def is_immune(other: ProtocolReport) -> bool:
        kin = [
            d for d in listed if _subject(d) == _subject(other) or not (d.script or other.script)
        ]
        verdicts = [other.analysis.verdicts.get(name) for d in kin for name in shown[d]]
        return set(verdicts) == {Verdict.HOLDS} and other not in shown and not other.is_ours

    if listed:
        yield Finding(
            topic.rank,
            topic.title,
            topic.consequence,
            topic.remedy,
            [Link(report.title, report.attack_link(shown[report][0])) for report in listed],
            unaffected=[Link(other.title, other.page) for other in filter(is_immune, reports)],
        )


def _doubts(contents: Contents) -> Iterator[Finding]:
    remedy = "Rely on none of these results until the cause is found."
    if split := [d for d in contents.reports if d.analysis.disagreements]:
        links = [Link(report.title, report.page) for report in split]
        consequence = f"{split[0].analysis.disagreements[0]}. One of them is wrong."
        yield Finding(Rank.FAULT, "Sources disagree", consequence, remedy, links, "Protocols")
    if failed := [status for status in contents.vectors if status.failures]:
        links = [Link(f"{s.name} on {s.target}", "implementations.html#vectors") for s in failed]
        yield Finding(Rank.FAULT, "Vectors fail", failed[0].failures[0], remedy, links, "Checks")
    if open_ := [d for d in contents.reports if Verdict.UNKNOWN in d.analysis.verdicts.values()]:
        yield Finding(
            Rank.MEDIUM,
            "Some claims are unknown",
            "They have neither an undisputed proof nor an undisputed attack.",
            "Treat them as broken, or run Tamarin and ProVerif on them with --prover.",
            [Link(report.title, f"{report.page}#claims") for report in open_],
            "Protocols",
        )


def _cancellation(contents: Contents) -> Iterator[Finding]:
    for attempt in contents.attempts:
        if attempt.variant.name == "P05" and not attempt.execution.violation:
            yield Finding(
                Rank.CORRECTION,
                "The JKA paper's attack does not work on P05 as printed",
                f"Mallory must know t when she picks E2', but {attempt.reason}.",
                "Keep both the commitment and the hashing of the received E2, as P04 does.",
                [
                    Link(
                        f"{'succeeds' if each.execution.violation else 'fails'} on "
                        f"{each.variant.name}{' (ours)' * each.variant.is_ours}",
                        f"p05.html#{each.variant.name}",
                    )
                    for each in contents.attempts
                ],
                "The attack",
            )


def _short_ratchets(contents: Contents) -> Iterator[Finding]:
    for dialect in dict.fromkeys(d.script.dialect for d in contents.reports if d.script):
        rate = dialect.permutation.rate
        if not dialect.is_lite and 8 * rate < SECURITY_BITS:
            yield Finding(
                Rank.LOW,
                f"The ratchet of {dialect.name} erases only {rate} bytes at a time",
                f"From a stolen state it can be undone a block at a time, in about "
                f"2^{8 * rate + 1} steps and not 2^{SECURITY_BITS}.",
                "Use a dialect that erases 16 bytes of one state, such as lite.",
                [Link("its parameters; no attack was run", "implementations.html#dialects")],
                "Evidence",
            )


def findings(contents: Contents) -> list[Finding]:
    found = [
        *_doubts(contents),
        *_cancellation(contents),
        *_short_ratchets(contents),
        *(finding for topic in TOPICS for finding in _finding(topic, contents.reports)),
    ]
    return sorted(found, key=lambda finding: finding.rank)
