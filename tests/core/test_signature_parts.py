"""Batch and streaming verification, and Ed25519's arithmetic on inputs that no hash would give."""

import random
from functools import cache

import pytest
from nacl.bindings import crypto_sign, crypto_sign_seed_keypair

from core.programs import HERE, Native, Simulated
from core.test_constant_time import planted
from mirrorball.support.fixed_bytes import fixed_bytes
from mirrorball.targets import CHIPS
from mirrorball.targets.toolchain import core_sources, host_architecture
from mirrorball_ref.ed25519 import _encode as encode
from mirrorball_ref.ristretto255 import ORDER, D, G, P, sqrt_ratio_m1
from signature_cases import binding_vectors
from subjects import IS_LONG_RUN

SOURCE = HERE / "signature_parts.c"
ROOTS = ("run_batch", "run_stream", "run_decode", "run_sum", "run_base")
TARGETS = ["host", *(CHIPS if IS_LONG_RUN else ["cortex-m4", "msp430"])]
OK, REJECTED = b"\0", b"\1"


@cache
def program_on(target):
    if target == "host":
        return Native.built_from([*core_sources(host_architecture()), SOURCE])
    return Simulated(CHIPS[target], [SOURCE], ROOTS)


def little(number):
    return number.to_bytes(32, "little")


def laid_out(signed):
    return b"".join(
        (key + message[:64] + bytes([len(message) - 64]) + message[64:]).ljust(352, b"\0")
        for key, message in signed
    )


def verdicts_of(program, signed):
    program.write("signed_texts", laid_out(signed))
    program.write("count", bytes([len(signed)]))
    program.call("run_batch")
    verdicts = list(map(bool, program.read("verdicts", len(signed))))
    assert program.read("status", 1) == (OK if all(verdicts) else REJECTED)
    return verdicts


def cases():
    """Each of Sage's cases, and whether it is accepted alone."""
    opened = (vector for vector in binding_vectors() if vector.function == "ed25519-open")
    return [(v.inputs, v.output is not None) for v in opened if len(v.inputs[1]) >= 64]


def with_flag(flag):
    return [vector.inputs for vector in binding_vectors() if vector.flags == [flag]]


def honest(number):
    key, secret = crypto_sign_seed_keypair(fixed_bytes(f"signer {number}"))
    return key, crypto_sign(fixed_bytes("text", number), secret)


def with_s_moved(signed, amount):
    key, message = signed
    s = (int.from_bytes(message[32:64], "little") + amount) % ORDER
    return key, message[:32] + little(s) + message[64:]


def check_batches(program):
    every, chance = cases(), random.Random(0)
    valid = [case for case in every if case[1]]
    batches = [every, valid, *([case] for case in every)]
    # A fault of small order would vanish from some weighted sums, so each is in many.
    for case in every * 4:
        batches.append([case, *chance.choices(valid, k=chance.randrange(1, 6))])
        chance.shuffle(batches[-1])
    for batch in batches:
        assert verdicts_of(program, [signed for signed, _ in batch]) == [ok for _, ok in batch]


def test_a_batch_agrees_with_single_verification_on_each_of_sages_cases():
    check_batches(program_on("host"))


@pytest.mark.parametrize("place", [0, 37, 63])
def test_the_bad_signature_of_64_is_named(place):
    signed = list(map(honest, range(64)))
    signed[place] = with_s_moved(signed[place], 1)
    assert verdicts_of(program_on("host"), signed) == [at != place for at in range(64)]


def check_cancelling_errors(program):
    for distance in range(1, 9):
        signed = list(map(honest, range(distance + 1)))
        signed[0], signed[-1] = with_s_moved(signed[0], 5), with_s_moved(signed[-1], -5)
        assert verdicts_of(program, signed) == [False, *[True] * (distance - 1), False]


def check_errors_fitted_to_the_weights(program):
    signed = [honest(0), honest(1)]
    verdicts_of(program, signed)
    weights = program.read("weights", 64)
    first, second = (int.from_bytes(half, "little") for half in (weights[:32], weights[32:]))
    assert min(first, second) > 2**120
    forged = [with_s_moved(signed[0], second), with_s_moved(signed[1], -first)]
    assert verdicts_of(program, forged) == [False, False]


# Each check, with a change to the weights that only it notices.
FORGERIES = {
    check_cancelling_errors: ("index % WEIGHTS_IN_A_HASH == 0", "index == 0"),
    check_errors_fitted_to_the_weights: (
        "item->signature, MB_SIGNATURE_BYTES",
        "item->signature, 32",
    ),
}


@pytest.mark.parametrize("check", FORGERIES)
def test_errors_that_should_cancel_do_not(check):
    check(program_on("host"))


@pytest.mark.skipif(not IS_LONG_RUN, reason="it is in make test-long")
@pytest.mark.parametrize("check", FORGERIES)
def test_careless_weights_would_let_them_cancel(tmp_path, check):
    careless = planted(tmp_path, "ed25519_batch.c", *FORGERIES[check])
    with pytest.raises(AssertionError, match=r"\[True, "):
        check(Native.built_from([*core_sources(None, careless), SOURCE], ["-O0"]))


@pytest.mark.parametrize("target", TARGETS[1:])
def test_a_batch_on_a_microcontroller(target):
    signed = [with_flag("small-order-residue")[1], with_s_moved(honest(1), 1), honest(2)]
    assert verdicts_of(program_on(target), signed) == [True, False, True]


def check_when_a_batch_falls_back(program):
    """Verifying one at a time would hide a fault in the batch's own equation."""
    signed = [*with_flag("small-order-residue"), *with_flag("small-order-key")[:1], honest(1)]
    for forgeries in ([], with_flag("wrong-sign-of-x")[:1]):
        program.write("signed_texts", laid_out(signed + forgeries))
        program.write("count", bytes([len(signed + forgeries)]))
        assert ("mb_ed25519_verify" in program.functions_run_by("run_batch")) == bool(forgeries)


def test_only_a_wrong_equation_makes_a_batch_verify_one_at_a_time():
    check_when_a_batch_falls_back(program_on("cortex-m4"))


def check_stream(program):
    piece = fixed_bytes("piece", 255)
    key, secret = crypto_sign_seed_keypair(fixed_bytes("root"))
    program.write("signed_texts", laid_out([(key, crypto_sign(piece * 300, secret)[:64] + piece)]))
    program.write("status", REJECTED)
    program.call("run_stream")
    assert program.read("status", 1) == OK


@pytest.mark.parametrize("target", TARGETS)
def test_a_stream_of_more_than_64_kb(target):
    check_stream(program_on(target))


def check_decoding(program):
    """No signature can show this, since nobody knows the secret key of such a point."""
    for y in range(2, 19):
        for encoding in (y, y + P):
            program.write("points", little(encoding))
            program.call("run_decode")
            is_on_curve, _ = sqrt_ratio_m1(y * y - 1, D * y * y + 1)
            assert program.read("status", 1)[0] == (is_on_curve and encoding == y)


def test_a_point_of_large_order_has_one_encoding():
    check_decoding(program_on("host"))


# The repeated digits put the most windows in a scalar, and the fewest.
EXTREME_SCALARS = [1, ORDER - 1, 2**252 - 1, 0, 2**252]
EXTREME_SCALARS += [*range(2, 34), *(int(f"{digit:x}" * 63, 16) for digit in range(1, 15))]


def check_extreme_scalars(program, scalars=EXTREME_SCALARS):
    def expect(function, product):
        program.write("points", encode(12345 * G) + encode(-product * G))
        program.call(function)
        assert program.read("status", 1) == b"\1"

    for first, second in zip(scalars, reversed(scalars), strict=True):
        program.write("scalars", little(first) + little(second))
        expect("run_sum", first * 12345 - second)
        if first:
            expect("run_base", first)


@pytest.mark.parametrize("target", TARGETS)
def test_extreme_scalars(target):
    check_extreme_scalars(program_on(target), EXTREME_SCALARS[: 4 if "msp" in target else None])


HOST_CHECKS = (check_decoding, check_extreme_scalars, *FORGERIES, check_batches)
