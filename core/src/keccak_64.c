/* Keccak-f[1600] (FIPS 202) for 64-bit processors. Unrolled, the tables become constants. */
#include "constants.h"
#include "permutations.h"
#include "secrecy.h"

#if MB_LIMB_BITS == 64

/* By the index x + 5y of the lane that is rotated. */
static const uint8_t rho_offset[25] = {0,  1,  62, 28, 27, 36, 44, 6,  55, 20, 3,  10, 43,
                                       25, 39, 41, 45, 15, 21, 8,  18, 2,  61, 56, 14};

static uint64_t rotate(uint64_t lane, unsigned offset) {
    return (lane << offset) | (lane >> ((64 - offset) % 64));
}

static inline void take_round(uint64_t *restrict out, const uint64_t *restrict in,
                              uint64_t constant) {
    uint64_t parity[5];
    uint64_t effect[5];
    MB_UNROLLED for (size_t x = 0; x < 5; x++) {
        parity[x] = in[x] ^ in[x + 5] ^ in[x + 10] ^ in[x + 15] ^ in[x + 20];
    }
    MB_UNROLLED for (size_t x = 0; x < 5; x++) {
        effect[x] = parity[(x + 4) % 5] ^ rotate(parity[(x + 1) % 5], 1);
    }
    MB_UNROLLED for (size_t y = 0; y < 5; y++) {
        uint64_t row[5];
        MB_UNROLLED for (size_t x = 0; x < 5; x++) {
            const size_t source = ((x + (3 * y)) % 5) + (5 * x);
            row[x] = rotate(in[source] ^ effect[source % 5], rho_offset[source]);
        }
        MB_UNROLLED for (size_t x = 0; x < 5; x++) {
            out[x + (5 * y)] = row[x] ^ (~row[(x + 1) % 5] & row[(x + 2) % 5]);
        }
    }
    out[0] ^= constant;
}

#ifndef MB_KECCAK_TARGET
#define MB_KECCAK_TARGET
#endif

static MB_NOINLINE MB_KECCAK_TARGET void permute(uint32_t *words) {
    uint64_t lanes[2][25];
    for (size_t i = 0; i < 25; i++) {
        lanes[0][i] = mb_limb_at(words, i);
    }
    for (size_t round = 0; round < 24; round += 2) {
        take_round(lanes[1], lanes[0], mb_keccak_round_constants[round]);
        take_round(lanes[0], lanes[1], mb_keccak_round_constants[round + 1]);
    }
    for (size_t i = 0; i < 25; i++) {
        words[2 * i] = (uint32_t)lanes[0][i];
        words[(2 * i) + 1] = (uint32_t)(lanes[0][i] >> 32);
    }
}

void mb_keccak_f1600(uint32_t *words) {
    permute(words);
    mb_wipe_block_stack();
}

#endif
