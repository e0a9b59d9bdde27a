"""Makes a job of the lemmas that an analyst wrote."""

import hashlib
from dataclasses import replace
from pathlib import Path

from mirrorball.model.prover_model import SANITY
from mirrorball.protocol import AnyProtocol
from mirrorball.support.errors import BadInputError

from . import language_of
from .jobs import Job
from .model_file import GENERATED, read_model, section_of, with_section
from .selection import jobs_for


def own_lemmas_job(protocol: AnyProtocol, prover: str, path: Path) -> Job | None:
    """The file is a model with that section, or just the lemmas. None if it has none.

    They get a job to themselves, so that nothing in them can touch the verdict on a claim.
    """
    text, language = read_model(path), language_of(prover)
    section = section_of(text, path)
    if section is None:
        section = "" if GENERATED.match(text) else f"{text}\n"
    if not language.comment.sub("", section).strip():
        return None
    try:
        names = language.lemma_names(section)
    except ValueError as error:
        raise BadInputError(f"{path}: {error}") from error
    if not names:
        raise BadInputError(f"{path}: your own lemmas have no lemma that {prover} would run")
    taken = set(protocol.models(prover)[0].lemmas)
    for name in names:
        if name in taken:
            raise BadInputError(f"{path}: there is already a lemma {name}; choose another name")
        taken.add(name)
    (job,) = jobs_for(protocol, prover, attacked=(), wanted={SANITY})
    whole = with_section(job.text, section)
    if whole is None:
        raise BadInputError(f"{prover}'s model of {protocol.name} has no place for your own lemmas")
    return replace(
        job,
        lemmas=(*job.lemmas, *names),
        text=whole,
        model_sha256=hashlib.sha256(whole.encode()).hexdigest(),
        own_lemmas=tuple(names),
    )
