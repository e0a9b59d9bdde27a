#include "ed25519.h"
#include "constants.h"
#include "scalar.h"
#include "secrecy.h"
#include "sha512.h"

MB_NOINLINE void mb_ed25519_finish_scalar(uint8_t out[32], mb_sha512 *hash) {
    uint8_t digest[MB_SHA512_BYTES];
    mb_sha512_finish(hash, digest);
    mb_scalar_from_wide(out, digest);
}

void mb_ed25519_start_challenge(mb_sha512 *hash, const uint8_t r[32],
                                const uint8_t public_key[MB_KEY_BYTES]) {
    mb_sha512_start(hash);
    mb_sha512_add(hash, r, 32);
    mb_sha512_add(hash, public_key, MB_KEY_BYTES);
}

MB_NOINLINE void mb_ed25519_challenge(uint8_t out[32], const uint8_t r[32],
                                      const uint8_t public_key[MB_KEY_BYTES], const uint8_t *text,
                                      size_t length) {
    mb_sha512 hash;
    mb_ed25519_start_challenge(&hash, r, public_key);
    mb_sha512_add(&hash, text, length);
    mb_ed25519_finish_scalar(out, &hash);
}

bool mb_ed25519_is_reduced(const uint8_t signature[MB_SIGNATURE_BYTES]) {
    uint32_t s[8];
    mb_words_from_bytes(s, mb_ed25519_s(signature));
    size_t i = 7;
    while (i != 0 && s[i] == mb_order[i]) {
        i--;
    }
    return s[i] < mb_order[i];
}
