/* Xoodoo[12]. Lane x of plane y is at index x + 4y. */
#include "permutations.h"
#include "secrecy.h"

#define ROTATE(lane, offset) (((lane) << (offset)) | ((lane) >> (32 - (offset))))

static const uint16_t round_constants[12] = {0x058, 0x038, 0x3C0, 0x0D0, 0x120, 0x014,
                                             0x060, 0x02C, 0x380, 0x0F0, 0x1A0, 0x012};

static MB_NOINLINE void permute(uint32_t *words) {
    uint32_t west[12];
    for (unsigned round = 0; round < 12; round++) {
        /* theta, then rho west */
        for (unsigned x = 0; x < 4; x++) {
            const unsigned before = (x + 3) % 4;
            const uint32_t parity = words[before] ^ words[before + 4] ^ words[before + 8];
            const uint32_t effect = ROTATE(parity, 5) ^ ROTATE(parity, 14);
            west[x] = words[x] ^ effect;
            west[4 + ((x + 1) % 4)] = words[x + 4] ^ effect;
            west[8 + x] = ROTATE(words[x + 8] ^ effect, 11);
        }
        west[0] ^= round_constants[round];
        /* chi, then rho east */
        for (unsigned x = 0; x < 4; x++) {
            const uint32_t a0 = west[x];
            const uint32_t a1 = west[x + 4];
            const uint32_t a2 = west[x + 8];
            words[x] = a0 ^ (~a1 & a2);
            words[4 + x] = ROTATE(a1 ^ (~a2 & a0), 1);
            words[8 + ((x + 2) % 4)] = ROTATE(a2 ^ (~a0 & a1), 8);
        }
    }
}

void mb_xoodoo(uint32_t *words) {
    permute(words);
    mb_wipe_block_stack();
}
