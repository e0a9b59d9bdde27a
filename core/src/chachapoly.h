/* ChaCha20-Poly1305 (RFC 8439) with Noise's nonce. These leave secrets on the stack, for the caller
 * to wipe. */
#ifndef MB_CHACHAPOLY_H
#define MB_CHACHAPOLY_H

#include "mirrorball.h"

/* Encrypts or decrypts. `nonce` is big-endian, and `in` and `out` may be the same buffer. */
void mb_chacha20(const uint8_t key[MB_KEY_BYTES], const uint8_t nonce[8], const uint8_t *in,
                 size_t length, uint8_t *out);

void mb_chachapoly_tag(const uint8_t key[MB_KEY_BYTES], const uint8_t nonce[8], const uint8_t *ad,
                       size_t ad_length, const uint8_t *ciphertext, size_t length,
                       uint8_t tag[MB_TAG_BYTES]);

#endif
