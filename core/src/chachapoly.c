#include "chachapoly.h"
#include "bytes.h"
#include "poly1305.h"
#include "words32.h"

enum { BLOCK_BYTES = 64 };

/* On column `i`, or on the diagonal that starts there if `slant` is 1. */
static void quarter_round(uint32_t x[16], unsigned i, unsigned slant) {
    uint32_t *const second = &x[4 + ((i + slant) % 4)];
    uint32_t *const third = &x[8 + ((i + slant + slant) % 4)];
    uint32_t *const fourth = &x[12 + ((i - slant) % 4)];
    uint32_t a = x[i], b = *second, c = *third, d = *fourth;
    a += b;
    d = MB_ROTATE_LEFT(d ^ a, 16);
    c += d;
    b = MB_ROTATE_LEFT(b ^ c, 12);
    a += b;
    d = MB_ROTATE_LEFT(d ^ a, 8);
    c += d;
    x[i] = a;
    *second = MB_ROTATE_LEFT(b ^ c, 7);
    *third = c;
    *fourth = d;
}

static void keystream(uint8_t out[BLOCK_BYTES], const uint8_t *key, const uint8_t *nonce,
                      uint32_t counter) {
    static const uint8_t constant[] = "expand 32-byte k";
    uint32_t start[16];
    uint32_t x[16];
    for (size_t i = 0; i < 12; i++) {
        start[i] = mb_load_little(i < 4 ? constant + (4 * i) : key + (4 * (i - 4)));
    }
    start[12] = counter;
    start[13] = 0;
    start[14] = mb_load_big(nonce + 4);
    start[15] = mb_load_big(nonce);
    mb_copy(x, start, sizeof x);
    for (unsigned step = 0; step < 80; step++) {
        quarter_round(x, step % 4, (step / 4) % 2);
    }
    for (size_t i = 0; i < 16; i++) {
        mb_store_little(out + (4 * i), x[i] + start[i]);
    }
}

void mb_chacha20(const uint8_t key[MB_KEY_BYTES], const uint8_t nonce[8], const uint8_t *in,
                 size_t length, uint8_t *out) {
    uint8_t block[BLOCK_BYTES];
    for (uint32_t counter = 1; length != 0; counter++) {
        keystream(block, key, nonce, counter);
        for (size_t i = 0; i < BLOCK_BYTES && length != 0; i++, length--) {
            *out++ = *in++ ^ block[i];
        }
    }
}

static void add_padded(mb_poly1305 *poly, const uint8_t *data, size_t length) {
    for (; length >= MB_POLY1305_BLOCK_BYTES; length -= MB_POLY1305_BLOCK_BYTES) {
        mb_poly1305_block(poly, data, 1);
        data += MB_POLY1305_BLOCK_BYTES;
    }
    if (length != 0) {
        uint8_t last[MB_POLY1305_BLOCK_BYTES] = {0};
        mb_copy(last, data, length);
        mb_poly1305_block(poly, last, 1);
    }
}

void mb_chachapoly_tag(const uint8_t key[MB_KEY_BYTES], const uint8_t nonce[8], const uint8_t *ad,
                       size_t ad_length, const uint8_t *ciphertext, size_t length,
                       uint8_t tag[MB_TAG_BYTES]) {
    uint8_t block[BLOCK_BYTES];
    mb_poly1305 poly;
    keystream(block, key, nonce, 0);
    mb_poly1305_start(&poly, block);
    add_padded(&poly, ad, ad_length);
    add_padded(&poly, ciphertext, length);
    mb_wipe(block, MB_POLY1305_BLOCK_BYTES); /* a Noise message's length fits in four bytes */
    mb_store_little(block, (uint32_t)ad_length);
    mb_store_little(block + 8, (uint32_t)length);
    mb_poly1305_block(&poly, block, 1);
    mb_poly1305_finish(&poly, tag);
}
