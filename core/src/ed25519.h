/* What signing and both kinds of verification share. A signature is a point R and a scalar S, and
 * the public key is a point A. */
#ifndef MB_ED25519_H
#define MB_ED25519_H

#include "mirrorball.h"

static inline const uint8_t *mb_ed25519_s(const uint8_t signature[MB_SIGNATURE_BYTES]) {
    return signature + MB_KEY_BYTES;
}

/* Finishes the hash, and reduces it modulo the order. */
void mb_ed25519_finish_scalar(uint8_t out[32], mb_sha512 *hash);

/* The challenge k is the hash of R, A and the text. */
void mb_ed25519_start_challenge(mb_sha512 *hash, const uint8_t r[32],
                                const uint8_t public_key[MB_KEY_BYTES]);
void mb_ed25519_challenge(uint8_t out[32], const uint8_t r[32],
                          const uint8_t public_key[MB_KEY_BYTES], const uint8_t *text,
                          size_t length);

/* Whether S is below the order. */
bool mb_ed25519_is_reduced(const uint8_t signature[MB_SIGNATURE_BYTES]);

#endif
