/* SHA-256 (FIPS 180-4). */
#include "digest.h"
#include "words32.h"

/* The first bits of the fractions of the cube roots of the first 64 primes. */
static const uint32_t round_constants[64] = {
    0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
    0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
    0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
    0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
    0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
    0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
    0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
    0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2};

/* Only the last 16 words of the schedule are kept. */
static uint32_t next_word(uint32_t w[16], unsigned round) {
    const uint32_t x = w[(round + 1) % 16];
    const uint32_t y = w[(round + 14) % 16];
    w[round % 16] += (MB_ROTATE_RIGHT(x, 7) ^ MB_ROTATE_RIGHT(x, 18) ^ (x >> 3)) +
                     (MB_ROTATE_RIGHT(y, 17) ^ MB_ROTATE_RIGHT(y, 19) ^ (y >> 10)) +
                     w[(round + 9) % 16];
    return w[round % 16];
}

static void compress(mb_digest *digest) {
    uint32_t w[16];
    uint32_t *words = digest->words;
    uint32_t a = words[0], b = words[1], c = words[2], d = words[3];
    uint32_t e = words[4], f = words[5], g = words[6], h = words[7];
    for (size_t i = 0; i < 16; i++) {
        w[i] = mb_load_big(digest->block + (4 * i));
    }
    for (unsigned round = 0; round < 64; round++) {
        const uint32_t word = round < 16 ? w[round] : next_word(w, round);
        const uint32_t first =
            h + (MB_ROTATE_RIGHT(e, 6) ^ MB_ROTATE_RIGHT(e, 11) ^ MB_ROTATE_RIGHT(e, 25)) +
            (g ^ (e & (f ^ g))) + round_constants[round] + word;
        const uint32_t second =
            (MB_ROTATE_RIGHT(a, 2) ^ MB_ROTATE_RIGHT(a, 13) ^ MB_ROTATE_RIGHT(a, 22)) +
            ((a & b) | (c & (a | b)));
        h = g;
        g = f;
        f = e;
        e = d + first;
        d = c;
        c = b;
        b = a;
        a = first + second;
    }
    const uint32_t sums[8] = {a, b, c, d, e, f, g, h};
    for (size_t i = 0; i < 8; i++) {
        words[i] += sums[i];
    }
}

static void finish(mb_digest *digest, uint8_t out[MB_HASH_BYTES]) {
    static const uint8_t padding[2] = {0x80, 0};
    const uint32_t full_blocks = digest->blocks + (digest->filled == MB_BLOCK_BYTES);
    uint8_t bits[8];
    mb_store_big(bits, full_blocks >> 23);
    mb_store_big(bits + 4, (full_blocks << 9) | (uint32_t)((digest->filled % MB_BLOCK_BYTES) * 8));
    mb_digest_add(digest, &padding[0], 1);
    while (digest->filled != MB_BLOCK_BYTES - sizeof bits) {
        mb_digest_add(digest, &padding[1], 1);
    }
    mb_digest_add(digest, bits, sizeof bits);
    compress(digest);
    for (size_t i = 0; i < 8; i++) {
        mb_store_big(out + (4 * i), digest->words[i]);
    }
}

const mb_hash_function mb_sha256 = {"SHA256", 0, compress, finish};
