"""What a pattern's handshake costs, counted in its role programs."""

from mirrorball.model.explanation import Cost, KemOperations
from mirrorball.roles.primitives import DECAPSULATE, DH, DH_PRIVATE, ENCAPSULATE, KEM_PRIVATE

from .names import named_dh
from .script import Script


def handshake_cost(script: Script) -> Cost:
    counts = {role.value: program.operations() for role, program in script.programs.items()}
    of_kem = {
        role: KemOperations(its[KEM_PRIVATE.name], its[ENCAPSULATE.cost], its[DECAPSULATE.cost])
        for role, its in counts.items()
    }
    return Cost(
        message_bytes=list(map(script.overhead, script.handshake_numbers)),
        dhs=max(its[DH.cost] for its in counts.values()),
        key_generations=max(its[DH_PRIVATE.name] for its in counts.values()),
        curve=named_dh(script.dialect),
        kem_operations=of_kem if script.pattern.has_kem else {},
    )
