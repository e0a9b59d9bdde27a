/* Ed25519's keys and signing (RFC 8032, sections 5.1.5 and 5.1.6). */
#include "blank.h"
#include "buffers.h"
#include "bytes.h"
#include "ed25519.h"
#include "edwards_base.h"
#include "scalar.h"
#include "secrecy.h"
#include "sha512.h"

/* The secret scalar, and then the prefix from which nonces are made. */
static MB_NOINLINE void expand(uint8_t secrets[MB_SHA512_BYTES], const uint8_t *seed) {
    mb_sha512 hash;
    mb_sha512_start(&hash);
    mb_sha512_add(&hash, seed, MB_KEY_BYTES);
    mb_sha512_finish(&hash, secrets);
    secrets[0] &= 248U;
    secrets[31] = (uint8_t)((secrets[31] & 127U) | 64U);
}

/* x = e / g and y = h / f, with one inversion for both. */
static MB_NOINLINE void encode_multiple_of_base(uint8_t out[32], const uint8_t scalar[32]) {
    mb_point p;
    mb_point_multiply_base(&p, scalar);
    mb_fe_mul(&p.e, &p.e, &p.f);
    mb_fe_mul(&p.h, &p.h, &p.g);
    mb_fe_mul(&p.f, &p.f, &p.g);
    mb_fe_invert(&p.f, &p.f);
    mb_fe_mul(&p.e, &p.e, &p.f);
    mb_fe_mul(&p.h, &p.h, &p.f);
    mb_fe_encode(out, &p.h);
    out[31] |= (uint8_t)(mb_fe_is_negative(&p.e) << 7);
}

/* A pair's binding is its public key plus the prefix, which only its own seed gives. So signing can
 * check the pair without making the public key again. */
static MB_NOINLINE void bind(uint8_t out[MB_KEY_BYTES], const uint8_t *public_key,
                             const uint8_t secrets[MB_SHA512_BYTES]) {
    for (size_t i = 0; i < MB_KEY_BYTES; i++) {
        out[i] = public_key[i] ^ secrets[32 + i];
    }
}

static MB_NOINLINE bool is_bound(const mb_ed25519_keypair *pair,
                                 const uint8_t secrets[MB_SHA512_BYTES]) {
    uint8_t binding[MB_KEY_BYTES];
    bind(binding, pair->public_key, secrets);
    unsigned is_right = mb_are_equal(binding, pair->binding, sizeof binding);
    MB_DECLASSIFY(is_right);
    return is_right != 0;
}

static MB_NOINLINE void derive_public_key(mb_ed25519_keypair *pair, const uint8_t *seed) {
    uint8_t secrets[MB_SHA512_BYTES];
    mb_copy(pair->seed, seed, MB_KEY_BYTES);
    expand(secrets, pair->seed);
    encode_multiple_of_base(pair->public_key, secrets);
    bind(pair->binding, pair->public_key, secrets);
}

void mb_ed25519_keypair_from_seed(mb_ed25519_keypair *pair, const uint8_t seed[MB_KEY_BYTES]) {
    derive_public_key(pair, seed);
    mb_wipe_signature_stack();
}

mb_status mb_ed25519_keypair_generate(mb_ed25519_keypair *pair, mb_random_fn random,
                                      void *context) {
    uint8_t seed[MB_KEY_BYTES];
    const bool succeeded = mb_draw(random, context, seed, sizeof seed);
    if (succeeded) {
        mb_ed25519_keypair_from_seed(pair, seed);
    }
    mb_wipe(seed, sizeof seed);
    return succeeded ? MB_OK : MB_NO_RANDOMNESS;
}

static MB_NOINLINE void replace_prefix_by_nonce(uint8_t prefix[32], const uint8_t *text,
                                                size_t length) {
    mb_sha512 hash;
    mb_sha512_start(&hash);
    mb_sha512_add(&hash, prefix, 32);
    mb_sha512_add(&hash, text, length);
    mb_ed25519_finish_scalar(prefix, &hash);
}

/* R = nonce B, and S = nonce + k scalar. */
static MB_NOINLINE bool sign(const mb_ed25519_keypair *pair, const uint8_t *text, size_t length,
                             uint8_t *signature) {
    uint8_t secrets[MB_SHA512_BYTES];
    uint8_t *const scalar = secrets;
    uint8_t *const nonce = secrets + 32;
    uint8_t *const s = signature + 32;
    expand(secrets, pair->seed);
    if (!is_bound(pair, secrets)) {
        return false;
    }
    replace_prefix_by_nonce(nonce, text, length);
    encode_multiple_of_base(signature, nonce);
    mb_ed25519_challenge(s, signature, pair->public_key, text, length);
    /* With k, this product gives the secret away, so it never lies in the caller's buffer. */
    mb_scalar_mul(scalar, scalar, s);
    mb_scalar_add(s, scalar, nonce);
    return true;
}

mb_status mb_ed25519_sign(const mb_ed25519_keypair *pair, const uint8_t *text, size_t length,
                          uint8_t signature[MB_SIGNATURE_BYTES]) {
    if (!mb_are_apart(text, length, signature, MB_SIGNATURE_BYTES) ||
        !mb_are_apart(pair, sizeof *pair, signature, MB_SIGNATURE_BYTES) ||
        mb_is_blank(pair->seed, MB_KEY_BYTES)) {
        return MB_BAD_ARGUMENT;
    }
    const bool has_signed = sign(pair, text, length, signature);
    mb_wipe_signature_stack();
    return has_signed ? MB_OK : MB_BAD_ARGUMENT;
}
