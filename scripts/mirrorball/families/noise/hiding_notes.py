"""Puts into words how well a pattern hides each static key."""

from collections.abc import Iterator, Mapping

from mirrorball.model.claims import Verdict
from mirrorball.model.explanation import Phrase, Section
from mirrorball_ref.pattern import Role

from .claims import HIDING_LEVELS, hiding_claim_id
from .hiding import Hiding
from .script import Script


def hiding_sections(
    script: Script, verdicts: Mapping[str, Verdict], by_role: Mapping[Role, Hiding | None]
) -> Iterator[Section]:
    notes = []
    for role, hiding in by_role.items():
        if hiding:
            grade = "" if hiding.grade is None else f" (Noise {hiding.grade})"
            text = f"The {role.value}'s static key: {hiding.description}{grade}."
            notes.append(Phrase(text, attack=hiding.attack))
            for each in hiding.ungraded:
                text = f"Outside Noise's grades, {each.description}."
                notes.append(Phrase(text, attack=each.attack))
            notes += _hidden_by_psk(verdicts, role)
    if any(map(script.is_known_beforehand, Role)):
        notes.append(Phrase("No proof rules out an easier attack on a key that is not sent."))
    if any(by_role[role] and script.has_kem_key(role) for role in Role):
        notes.append(Phrase("A KEM's ciphertext is taken not to show which key it is for."))
    if notes:
        title = "Identity hiding" + (", with the psk leaked" if script.pattern.psk_count else "")
        yield Section(title, notes=notes)


def _hidden_by_psk(verdicts: Mapping[str, Verdict], role: Role) -> Iterator[Phrase]:
    gained = [
        hiding_claim_id(role, level, with_psk=True)
        for level in HIDING_LEVELS
        if verdicts.get(hiding_claim_id(role, level, with_psk=True)) is Verdict.HOLDS
        and verdicts[hiding_claim_id(role, level)] is not Verdict.HOLDS
    ]
    if gained:
        yield Phrase(f"A secret psk hides it better. Proved: {', '.join(gained)}.")


def hiding_mark(hiding: Hiding | None) -> str:
    if hiding is None:
        return "-"
    return "*" if hiding.grade is None else str(hiding.grade)
