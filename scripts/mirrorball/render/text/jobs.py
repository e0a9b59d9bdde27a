"""What `prove` prints: each job's results and its cost."""

from collections.abc import Sequence

from mirrorball.model.results import LemmaStatus
from mirrorball.provers import PROVERS
from mirrorball.provers.runner import FinishedJob
from mirrorball.support.wording import counted

from .console import new_table, say, show


def show_jobs(finished: Sequence[FinishedJob], caveats: Sequence[str], lists_lemmas: bool) -> None:
    table = new_table("Model", "Prover", *map(str.capitalize, LemmaStatus), "CPU s", "MB", "")
    for each in finished:
        entry = each.run.entry
        by_status: dict[LemmaStatus, list[str]] = {status: [] for status in LemmaStatus}
        own = each.job.own_lemmas
        for lemma in dict.fromkeys(own or each.job.lemmas):  # a model may state a goal twice
            by_status[entry.lemmas[lemma].finding].append(lemma)
        table.add_row(
            f"{entry.stem}, your lemmas" if own else entry.stem,
            entry.prover,
            *(
                "\n".join(names) if lists_lemmas or own else str(len(names))
                for names in by_status.values()
            ),
            f"{entry.cpu_seconds:.1f}",
            str(entry.peak_megabytes),
            entry.failure or ("cached" if each.was_cached else ""),
        )
    show(table)
    for caveat in caveats:
        say(caveat)
    for name, prover in PROVERS.items():
        if entries := [each.run.entry for each in finished if each.job.prover == name]:
            seconds = counted(round(sum(entry.cpu_seconds for entry in entries)), "CPU second")
            peak = max(entry.peak_megabytes for entry in entries)
            title = f"{prover.title} {entries[0].version}"
            say(f"{title}: {seconds} in {counted(len(entries), 'job')}, at most {peak} MB.")
