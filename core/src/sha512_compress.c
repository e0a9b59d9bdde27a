#include "ed25519_constants.h"
#include "secrecy.h"
#include "sha512.h"
#include "words32.h"

#define ROTATE(word, distance) (((word) >> (distance)) | ((word) << (64 - (distance))))

/* Only where the working variables fit in registers is unrolling worth its size. */
#if MB_LIMB_BITS == 64
#define EACH_ROUND MB_UNROLLED
#else
#define EACH_ROUND
#endif

#if defined(__GNUC__) && defined(__MSP430__)
/* clang would find the carry between the halves by a branch. */
static inline uint64_t add(uint64_t a, uint64_t b) {
    union {
        uint64_t whole;
        uint16_t parts[4];
    } x = {a}, y = {b};
    __asm__("add %4, %0\n addc %5, %1\n addc %6, %2\n addc %7, %3"
            : "+&r"(x.parts[0]), "+&r"(x.parts[1]), "+&r"(x.parts[2]), "+&r"(x.parts[3])
            : "r"(y.parts[0]), "r"(y.parts[1]), "r"(y.parts[2]), "r"(y.parts[3])
            : "cc");
    return x.whole;
}
#else
static inline uint64_t add(uint64_t a, uint64_t b) { return a + b; }
#endif

/* Only the last 16 words of the schedule are kept. */
static inline void renew_word(uint64_t w[16], size_t i) {
    const uint64_t x = w[(i + 1) % 16];
    const uint64_t y = w[(i + 14) % 16];
    const uint64_t sigma0 = ROTATE(x, 1) ^ ROTATE(x, 8) ^ (x >> 7);
    const uint64_t sigma1 = ROTATE(y, 19) ^ ROTATE(y, 61) ^ (y >> 6);
    w[i] = add(add(add(w[i], w[(i + 9) % 16]), sigma0), sigma1);
}

void mb_sha512_compress(mb_sha512 *hash) {
    uint64_t *const w = hash->block;
    uint64_t *const words = hash->words;
    for (size_t i = 0; i < 16; i++) {
        const uint8_t *bytes = (const uint8_t *)&w[i];
        w[i] = ((uint64_t)mb_load_big(bytes) << 32) | mb_load_big(bytes + 4);
    }
    uint64_t a = words[0], b = words[1], c = words[2], d = words[3];
    uint64_t e = words[4], f = words[5], g = words[6], h = words[7];
    for (size_t round = 0; round < 80; round += 16) {
        EACH_ROUND for (size_t i = 0; i < 16; i++) {
            if (round != 0) {
                renew_word(w, i);
            }
            uint64_t first = add(add(mb_sha512_round_constants[round + i], w[i]), h);
            first = add(first, g ^ (e & (f ^ g)));
            first = add(first, ROTATE(e, 14) ^ ROTATE(e, 18) ^ ROTATE(e, 41));
            const uint64_t second =
                add(ROTATE(a, 28) ^ ROTATE(a, 34) ^ ROTATE(a, 39), (a & b) | (c & (a | b)));
            h = g;
            g = f;
            f = e;
            e = add(d, first);
            d = c;
            c = b;
            b = a;
            a = add(first, second);
        }
    }
    const uint64_t sums[8] = {a, b, c, d, e, f, g, h};
    for (size_t i = 0; i < 8; i++) {
        words[i] = add(words[i], sums[i]);
    }
}
