"""Finds a key agreement by its name, or by its text."""

from mirrorball.model.vectors import CallableMaker
from mirrorball_ref.jka.notation import is_agreement_notation
from mirrorball_ref.jka.variants import AGREEMENTS, PUBLISHED, STRENGTHENED, VARIANTS, variant_from
from mirrorball_ref.notation import refuse_odd_line_breaks

from .protocol import JkaProtocol
from .vectors.maker import AgreementVectors

AGREEMENT_NAMES = tuple(AGREEMENTS)
# Their cross-checks cannot state names, and have too little algebra to share a key.
UNRECORDED = tuple(PUBLISHED)
# The reference's and the core's functions jka-p1 and jka-p2 play only JKA's own variants.
CALLABLE: dict[str, CallableMaker] = {
    name: AgreementVectors(variant) for name, variant in VARIANTS.items()
}
_ALIASES = {"MTI/A0": "MTI-A0"}  # a name is also a file's, so it cannot have the slash


def named_agreement(name: str) -> JkaProtocol | None:
    variant = AGREEMENTS.get(_ALIASES.get(name, name))
    return JkaProtocol(variant) if variant else None


def saved_agreement(name: str, notation: str | None) -> JkaProtocol | None:
    """A file has a published agreement's notation. Its name alone means the strengthened one."""
    if notation is None:
        stronger = (each.name for each in STRENGTHENED.values() if each.strengthens == name)
        return named_agreement(next(stronger, name))
    if name in PUBLISHED and PUBLISHED[name].text == notation:
        return named_agreement(name)
    return typed_agreement(notation, name)


def typed_agreement(text: str, default_name: str) -> JkaProtocol | None:
    """None if the text is in another notation."""
    if not is_agreement_notation(text):
        return None
    refuse_odd_line_breaks(text)
    return JkaProtocol(variant_from(text, default_name))
