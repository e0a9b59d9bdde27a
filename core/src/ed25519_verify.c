/* Verifies one signature, by RFC 8032's equation with the cofactor: 8 (k A - S B + R) = 0. */
#include "buffers.h"
#include "bytes.h"
#include "ed25519.h"
#include "edwards_public.h"
#include "secrecy.h"
#include "sha512.h"

/* Leaves k A - S B, unless the key is refused. The two halves are apart to share their stack. */
static MB_NOINLINE bool multiply(mb_point *out, const uint8_t k[32], const uint8_t *public_key,
                                 const uint8_t s[32]) {
    mb_term term;
    if (!mb_point_decode(out, public_key)) {
        return false;
    }
    term.next = NULL;
    mb_copy(term.digits.scalar, k, sizeof term.digits.scalar);
    mb_term_set_point(&term, out);
    mb_point_sum_less_base(out, &term, s);
    return true;
}

static MB_NOINLINE bool is_cancelled_by(mb_point *sum, const uint8_t encoded_r[32]) {
    mb_point r;
    if (!mb_point_decode(&r, encoded_r)) {
        return false;
    }
    mb_point_add(sum, &r);
    return mb_point_has_small_order(sum);
}

static mb_status check(const uint8_t k[32], const uint8_t *public_key, const uint8_t *signature) {
    mb_point sum;
    const bool is_valid = mb_ed25519_is_reduced(signature) &&
                          multiply(&sum, k, public_key, mb_ed25519_s(signature)) &&
                          is_cancelled_by(&sum, signature);
    return is_valid ? MB_OK : MB_REJECTED;
}

mb_status mb_ed25519_verify(const uint8_t public_key[MB_KEY_BYTES], const uint8_t *text,
                            size_t length, const uint8_t signature[MB_SIGNATURE_BYTES]) {
    if (!mb_is_buffer(text, length)) {
        return MB_BAD_ARGUMENT;
    }
    uint8_t k[32];
    mb_ed25519_challenge(k, signature, public_key, text, length);
    return check(k, public_key, signature);
}

void mb_ed25519_verify_start(mb_ed25519_verifier *verifier, const uint8_t public_key[MB_KEY_BYTES],
                             const uint8_t signature[MB_SIGNATURE_BYTES]) {
    mb_copy(verifier->public_key, public_key, MB_KEY_BYTES);
    mb_copy(verifier->signature, signature, MB_SIGNATURE_BYTES);
    mb_ed25519_start_challenge(&verifier->hash, verifier->signature, verifier->public_key);
}

/* Starting hashes R and A. */
static bool has_started(const mb_ed25519_verifier *verifier) { return verifier->hash.length != 0; }

mb_status mb_ed25519_verify_add(mb_ed25519_verifier *verifier, const uint8_t *text, size_t length) {
    if (!has_started(verifier)) {
        return MB_BAD_STATE;
    }
    if (!mb_is_buffer(text, length)) {
        return MB_BAD_ARGUMENT;
    }
    mb_sha512_add(&verifier->hash, text, length);
    return MB_OK;
}

mb_status mb_ed25519_verify_finish(mb_ed25519_verifier *verifier) {
    if (!has_started(verifier)) {
        return MB_BAD_STATE;
    }
    uint8_t k[32];
    mb_ed25519_finish_scalar(k, &verifier->hash);
    const mb_status status = check(k, verifier->public_key, verifier->signature);
    mb_wipe(verifier, sizeof *verifier);
    return status;
}
