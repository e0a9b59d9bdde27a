#include "limbs.h"

void mb_words_from_bytes(uint32_t words[8], const uint8_t bytes[32]) {
    for (size_t i = 0; i < 8; i++, bytes += 4) {
        const unsigned low = bytes[0] | ((unsigned)bytes[1] << 8);
        const unsigned high = bytes[2] | ((unsigned)bytes[3] << 8);
        words[i] = low | ((uint32_t)high << 16);
    }
}

void mb_words_to_bytes(uint8_t bytes[32], const uint32_t words[8]) {
    for (size_t i = 0; i < 8; i++, bytes += 4) {
        const uint32_t word = words[i];
        bytes[0] = (uint8_t)word;
        bytes[1] = (uint8_t)(word >> 8);
        bytes[2] = (uint8_t)(word >> 16);
        bytes[3] = (uint8_t)(word >> 24);
    }
}

void mb_words_add_masked(uint32_t out[8], const uint32_t a[8], const uint32_t b[8], mb_limb mask) {
    mb_limb limbs[MB_LIMBS];
    mb_wide sum = 0;
    for (size_t i = 0; i < MB_LIMBS; i++) {
        sum += (mb_wide)mb_limb_at(a, i) + (mb_limb)(mb_limb_at(b, i) & mask);
        limbs[i] = (mb_limb)sum;
        sum >>= MB_LIMB_BITS;
    }
    mb_store_limbs(out, limbs);
}
