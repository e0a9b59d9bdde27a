#include "bytes.h"
#include "secrecy.h"

#if MB_SOFTWARE_MULTIPLY
/* Sixteen masked additions. After n of them the sum is below 2^(16 + n), so it fits. */
mb_wide mb_multiply_limbs(mb_limb a, mb_limb b) {
#if defined(__GNUC__) && defined(__riscv) && __riscv_xlen == 32
    mb_wide sum = 0;
    mb_wide addend = a;
    mb_wide bits = b;
    mb_wide mask = 0;
    __asm__(".rept 16\n andi %3, %2, 1\n neg %3, %3\n and %3, %3, %1\n add %0, %0, %3\n"
            "slli %1, %1, 1\n srli %2, %2, 1\n .endr"
            : "+r"(sum), "+r"(addend), "+r"(bits), "+r"(mask));
    return sum;
#elif defined(__GNUC__) && defined(__MSP430__)
    /* The product's low half shifts in as the complement of b shifts out, into the carry. */
    mb_limb low = (mb_limb)~b;
    mb_limb high = 0;
    mb_limb term = 0;
    __asm__("rrc %0\n .rept 16\n subc %2, %2\n and %3, %2\n add %2, %1\n rrc %1\n rrc %0\n .endr"
            : "+&r"(low), "+&r"(high), "+&r"(term) : "r"(a) : "cc");
    return low | ((mb_wide)high << 16);
#else
    mb_wide sum = 0;
    mb_wide addend = a;
    for (unsigned step = 0; step < 16; step++, addend <<= 1, b >>= 1) {
        const mb_limb mask = mb_mask_of(b & 1U);
        /* Two copies of one value would be taken for a multiplication by 0x10001. */
        sum += addend & (mask | ((mb_wide)mb_opaque(mask) << 16));
    }
    return sum;
#endif
}
#endif

#if defined(__GNUC__) && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
void mb_words_from_bytes(uint32_t words[8], const uint8_t bytes[32]) { mb_copy(words, bytes, 32); }

void mb_words_to_bytes(uint8_t bytes[32], const uint32_t words[8]) { mb_copy(bytes, words, 32); }
#else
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
#endif

void mb_words_add_masked(uint32_t out[8], const uint32_t a[8], const uint32_t b[8], mb_limb mask) {
    mb_wide sum = 0;
    for (size_t i = 0; i < MB_LIMBS; i++) {
        /* A compiler that knows this limb of b to be all ones would branch on the carry. */
        const mb_limb added = mb_opaque((mb_limb)(mb_limb_at(b, i) & mask));
        /* The carry is 0 or 1, so the sum is at most 1 + 2(w - 1) < 2w. */
        sum += (mb_wide)mb_limb_at(a, i) + added;
        mb_set_limb(out, i, (mb_limb)sum);
        sum >>= MB_LIMB_BITS;
    }
}
