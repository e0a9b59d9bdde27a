"""Tabulates a pattern's results: its grades, the leaks that break it, and who is hidden."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict

from mirrorball.model.analysis import Analysis
from mirrorball.model.claims import Verdict
from mirrorball.model.explanation import (
    Cell,
    Comparison,
    Explanation,
    MatrixRow,
    Phrase,
    Section,
    Table,
    cells,
)
from mirrorball.model.script import Content, Mix, Script
from mirrorball_ref.pattern import Role

from .claims import (
    DESTINATION_GRADES,
    HIDING_LEVELS,
    SOURCE_GRADES,
    hiding_claim_id,
    payload_claim_id,
)
from .goals import Goal, describe_leaks, goal_name, key_name
from .grades import payload_grades
from .hiding import Hiding
from .leak_sets import PROPERTIES

_PAYLOAD_CLAIMS = (
    *(f"source-{grade}" for grade in SOURCE_GRADES),
    *(f"destination-{grade}" for grade in DESTINATION_GRADES),
    "no-replay",
    "no-reflection",
)


class PatternTables:
    """`breaking_leaks` has the least sets that are not proved harmless, with their verdicts."""

    def __init__(
        self,
        script: Script,
        analysis: Analysis,
        hiding: Mapping[Role, Hiding | None],
        breaking_leaks: Mapping[Goal, Verdict],
    ) -> None:
        self._script = script
        self._verdicts = analysis.verdicts
        self._hiding = hiding
        self._breaking_leaks = breaking_leaks
        self._has_psk = script.pattern.psk_count > 0

    def explanation(self) -> Explanation:
        return Explanation(
            family="Disco",
            summary=f"a Disco pattern, in the {self._script.dialect.name} dialect",
            comparison=self._comparison(),
            matrix=list(self._matrix()),
            sections=[self._payloads(), *self._leaks(), *self._identities()],
            json=self._json(),
        )

    def _overhead(self, number: int) -> int:
        return sum(field.overhead for field in self._script.fields(number))

    def _grades(self, number: int, with_psk: bool = False) -> str:
        return str(payload_grades(self._verdicts, number, with_psk))

    def _payloads(self) -> Section:
        script = self._script
        grade_headings = ["psk leaked", "psk secret"] if self._has_psk else ["Source/destination"]
        headings = ["", "Message", "Bytes", "Payload", *grade_headings, "No replay"]
        rows = [cells("", str(each), "", "pre-message") for each in script.pattern.pre_messages]
        for number in script.message_numbers:
            row = cells(
                str(number),
                script.heading(number) + (" (transport)" if script.is_transport(number) else ""),
                f"+{self._overhead(number)}",
                script.field(number, Content.PAYLOAD).protection.value,
                self._grades(number),
            )
            if self._has_psk:
                row += cells(self._grades(number, with_psk=True))
            no_replay = self._verdicts[payload_claim_id(number, "no-replay", self._has_psk)]
            rows.append([*row, [Phrase(no_replay, no_replay)]])
        legend = (
            "Noise rates how well a payload is authenticated (source, 0 to 2) and kept secret "
            "(destination, 0 to 5)."
        )
        return Section("Payloads", Table(headings, rows), [Phrase(legend)])

    def _breaking(self, number: int) -> list[Goal]:
        return [goal for goal in self._breaking_leaks if goal.field.message == number]

    def _leak_set(self, goal: Goal) -> Phrase:
        text = describe_leaks(goal.leaks, goal.victim()) if any(goal.leaks) else "needs no leak"
        if self._breaking_leaks[goal] is Verdict.BROKEN:
            return Phrase(text, attack=goal_name(goal))
        return Phrase(f"{text} (unknown: no attack was found)")

    def _leaks(self) -> Iterator[Section]:
        if not self._breaking_leaks:
            return
        rows: list[list[Cell]] = []
        for number in self._script.message_numbers:
            rows.append(cells(f"Payload {number}"))
            for property in PROPERTIES:
                goals = (goal for goal in self._breaking(number) if goal.property is property)
                sets = sorted(map(self._leak_set, goals), key=lambda phrase: len(phrase.text))
                rows[-1].append(sets or [Phrase("no set of leaks")])
        legend = (
            "Each line is a least set of leaks that breaks the payload, and Coq proves harmless "
            "every set that contains none of them. A late leak may come after the payload is sent."
        )
        headings = ["", *(f"Breaks {property}" for property in PROPERTIES)]
        yield Section("Key leaks", Table(headings, rows), [Phrase(legend)])

    def _identities(self) -> Iterator[Section]:
        notes = []
        for role, hiding in self._hiding.items():
            if hiding:
                grade = "" if hiding.grade is None else f" (Noise {hiding.grade})"
                text = f"The {role.value}'s static key: {hiding.description}{grade}."
                notes.append(Phrase(text, attack=hiding.attack))
        if notes:
            title = "Identity hiding, with the psk leaked" if self._has_psk else "Identity hiding"
            yield Section(title, notes=notes)

    def _comparison(self) -> Comparison:
        script = self._script
        handshake = [number for number in script.message_numbers if not script.is_transport(number)]
        transport = filter(script.is_transport, script.message_numbers)
        mixes = [operation for operation in script.operations if isinstance(operation, Mix)]
        entries = {
            "Messages": len(handshake),
            "Bytes": sum(map(self._overhead, handshake)),
            "DHs": sum(mix.token.is_dh for mix in mixes),
            "Source/destination": "  ".join(map(self._grades, handshake)),
            "Transport": "  ".join(map(self._grades, transport)),
            "Hiding": "/".join(map(_hiding_mark, self._hiding.values())),
        }
        legend = [
            f"Grades are those of Noise 7.7 and 7.8, in the {script.dialect.name} dialect, with "
            "any psk leaked. DHs are for each party; bytes leave out payloads.",
            "'?' marks a lower bound and '*' a case that Noise does not number. "
            "Analyse one pattern for the details.",
        ]
        return Comparison("Pattern", {k: Phrase(str(v)) for k, v in entries.items()}, legend)

    def _matrix(self) -> Iterator[MatrixRow]:
        identity = [hiding_claim_id(role, level) for role in Role for level in HIDING_LEVELS]
        notes = {False: "psk leaked", True: "psk secret"} if self._has_psk else {False: ""}
        for with_psk, note in notes.items():
            groups = {}
            for number in self._script.message_numbers:
                claims = {
                    name: payload_claim_id(number, name, with_psk) for name in _PAYLOAD_CLAIMS
                }
                groups[f"Payload {number}"] = claims
            groups["Identity"] = {} if with_psk else {claim: claim for claim in identity}
            yield MatrixRow(groups, note)

    def _json(self) -> dict[str, object]:
        return {
            "dialect": self._script.dialect.name,
            "payloads": list(map(self._payload_json, self._script.message_numbers)),
            "identity_hiding": {
                role.value: asdict(hiding) if hiding else None
                for role, hiding in self._hiding.items()
            },
        }

    def _payload_json(self, number: int) -> dict[str, object]:
        payload: dict[str, object] = {"message": number, "line": self._script.heading(number)}
        payload |= asdict(payload_grades(self._verdicts, number))
        if self._has_psk:
            payload["with_psk"] = asdict(payload_grades(self._verdicts, number, with_psk=True))
        if self._breaking_leaks:
            payload["breaking_leaks"] = list(map(self._leak_set_json, self._breaking(number)))
        return payload

    def _leak_set_json(self, goal: Goal) -> dict[str, object]:
        leaked = {key: when for key, when in goal.leaks._asdict().items() if when}
        return {
            "property": goal.property,
            "goal": goal_name(goal),
            "verdict": self._breaking_leaks[goal],
            "leaks": {key_name(key, goal.victim()): leaked[key].name.lower() for key in leaked},
        }


def _hiding_mark(hiding: Hiding | None) -> str:
    if hiding is None:
        return "-"
    return "*" if hiding.grade is None else str(hiding.grade)
