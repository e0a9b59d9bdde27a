"""Renders the report's files. Every template escapes what it is given."""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from importlib.metadata import version
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markdown_it import MarkdownIt
from markupsafe import Markup

from mirrorball.bench.record import recorded
from mirrorball.conformance.flags import NOTES
from mirrorball.families.agreement.cancellation import try_cancellation
from mirrorball.families.agreement.protocol import JkaProtocol
from mirrorball.render.text.analysis import JKA_CAVEAT, TITLES, d_repeats, summary_lines
from mirrorball.support.paths import DOCS, PROOFS
from mirrorball.workflows.report import tables
from mirrorball.workflows.report.citations import citations, freshness
from mirrorball.workflows.report.contents import Contents
from mirrorball.workflows.report.findings import findings
from mirrorball.workflows.report.matrix import grids
from mirrorball.workflows.report.reruns import command, rerun
from mirrorball.workflows.report.vector_status import SIMULATED_PATTERN
from mirrorball_ref.dialects import DIALECTS
from mirrorball_ref.jka.variants import VARIANTS

from .sequence_chart import marked_bytes, sequence_chart

FRONT_PAGE = "index.html"
README_PICTURE = DOCS / "p05-attack.svg"
_TEMPLATES = Path(__file__).parent / "templates"
_DEFINITIONS = ("Terms", "Patterns", "Semantics", "Claims", "Theorems")


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    helpers = (citations, command, d_repeats, freshness, marked_bytes, rerun, sequence_chart)
    environment.globals |= {helper.__name__: helper for helper in helpers}
    environment.globals |= {
        "tables": tables,
        "titles": TITLES,
        "jka_caveat": JKA_CAVEAT,
        "version": version("mirrorball"),
    }
    environment.filters["commas"] = "{:,}".format
    return environment


def _render(template: str, **values: object) -> str:
    return _environment().get_template(f"{template}.j2").render(**values)


def evidence_lines(contents: Contents) -> list[str]:
    reused = [report for report in contents.reports if report.is_reused]
    when = "in an earlier run" if len(reused) == len(contents.reports) else "now or earlier"
    lines = summary_lines([d.analysis for d in contents.reports], when if reused else "in this run")
    if reused:
        lines.append(
            f"Reused: the proofs and attacks of {len(reused)} of {len(contents.reports)} "
            "protocols, since no source or tool has changed. --no-cache runs them again."
        )
    return lines


def _files(contents: Contents) -> Iterator[tuple[str, str]]:
    def page(template: str, root: str = "", **values: object) -> str:
        return _render(f"{template}.html", contents=contents, root=root, **values)

    yield (
        FRONT_PAGE,
        page(
            "index",
            counts=Counter(v for d in contents.reports for v in d.analysis.verdicts.values()),
            evidence=evidence_lines(contents)[1:],
            findings=findings(contents),
            grids=list(grids(contents.reports)),
        ),
    )
    for report in contents.reports:
        yield report.page, page("protocol", "../", report=report)
        yield report.attacks_page, page("attacks", "../", report=report)
        yield from ((report.model_file(model), model.text) for model in report.models)
    if contents.attempts:
        yield (
            "p05.html",
            page("p05", attempts=[(t, JkaProtocol(t.variant)) for t in contents.attempts]),
        )
    yield (
        "implementations.html",
        page("implementations", dialects=DIALECTS.values(), faults=NOTES, sample=SIMULATED_PATTERN),
    )
    yield "core.html", page("core", figures=recorded())
    markdown = MarkdownIt("commonmark", {"html": False}).enable("table")
    yield (
        "soundness.html",
        page(
            "soundness",
            text=Markup(markdown.render((DOCS / "soundness.md").read_text("utf-8"))),
            definitions={n: (PROOFS / "disco" / f"{n}.v").read_text("utf-8") for n in _DEFINITIONS},
        ),
    )
    yield from ((name, _render(name)) for name in ("report.css", "report.js"))


def site_files(contents: Contents) -> dict[str, bytes]:
    return {name: text.encode() for name, text in _files(contents)}


def readme_picture() -> str:
    attempt = try_cancellation(VARIANTS["P05-unbound"])
    chart = sequence_chart(JkaProtocol(attempt.variant), attempt.execution)
    return _render("picture.svg", chart=chart, label=attempt.execution.violation)
