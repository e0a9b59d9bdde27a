#include "field.h"

#define LIMB_BYTES (MB_LIMB_BITS / 8)
#define TOP_BIT ((mb_limb)((mb_limb)1 << (MB_LIMB_BITS - 1)))

/* All ones for 1, zero for 0. The volatile hides that from the optimiser, which would
 * otherwise turn the masking into a branch. */
static mb_limb mask_of(mb_limb bit) {
    const volatile mb_limb mask = (mb_limb)(0U - bit);
    return mask;
}

/* Returns the carry. */
static mb_limb add_small(mb_fe *a, mb_limb addend) {
    for (size_t i = 0; i < MB_LIMBS; i++) {
        const mb_wide sum = (mb_wide)a->limbs[i] + addend;
        a->limbs[i] = (mb_limb)sum;
        addend = (mb_limb)(sum >> MB_LIMB_BITS);
    }
    return addend;
}

void mb_fe_fold(mb_fe *a, mb_limb overflow) {
    /* After a second carry the value is below 38 * 38, so limb 0 can take 38 more. */
    const mb_limb carry = add_small(a, (mb_limb)(38U * overflow));
    a->limbs[0] += (mb_limb)(mask_of(carry) & 38U);
}

void mb_fe_add(mb_fe *out, const mb_fe *a, const mb_fe *b) {
    mb_wide sum = 0;
    for (size_t i = 0; i < MB_LIMBS; i++) {
        sum += (mb_wide)a->limbs[i] + b->limbs[i];
        out->limbs[i] = (mb_limb)sum;
        sum >>= MB_LIMB_BITS;
    }
    mb_fe_fold(out, (mb_limb)sum);
}

/* The complement of b is 2^256 - 1 - b = 37 - b, so a - b = a + ~b + (2^256 - 75). */
void mb_fe_sub(mb_fe *out, const mb_fe *a, const mb_fe *b) {
    mb_wide sum = 0;
    for (size_t i = 0; i < MB_LIMBS; i++) {
        const mb_limb offset = (mb_limb)(i == 0 ? 0U - 75U : 0U - 1U);
        sum += (mb_wide)a->limbs[i] + (mb_limb)~b->limbs[i] + offset;
        out->limbs[i] = (mb_limb)sum;
        sum >>= MB_LIMB_BITS;
    }
    mb_fe_fold(out, (mb_limb)sum);
}

/* a^(p - 2). In binary p - 2 is 255 ones, but for bits 2 and 4. */
void mb_fe_invert(mb_fe *out, const mb_fe *a) {
    *out = *a;
    for (int bit = 253; bit >= 0; bit--) {
        mb_fe_mul(out, out, out);
        if (bit != 2 && bit != 4) {
            mb_fe_mul(out, out, a);
        }
    }
}

void mb_fe_swap(mb_fe *a, mb_fe *b, mb_limb bit) {
    const mb_limb mask = mask_of(bit);
    for (size_t i = 0; i < MB_LIMBS; i++) {
        const mb_limb difference = mask & (a->limbs[i] ^ b->limbs[i]);
        a->limbs[i] ^= difference;
        b->limbs[i] ^= difference;
    }
}

/* Clears bit 255 and returns it. */
static mb_limb take_top_bit(mb_fe *a) {
    const mb_limb top = a->limbs[MB_LIMBS - 1] >> (MB_LIMB_BITS - 1);
    a->limbs[MB_LIMBS - 1] &= (mb_limb)~TOP_BIT;
    return top;
}

void mb_fe_decode(mb_fe *out, const uint8_t bytes[32]) {
    for (size_t i = 0; i < MB_LIMBS; i++) {
        mb_limb limb = 0;
        for (size_t j = LIMB_BYTES; j-- > 0;) {
            limb = (mb_limb)(limb << 8) | bytes[(i * LIMB_BYTES) + j];
        }
        out->limbs[i] = limb;
    }
    take_top_bit(out);
}

void mb_fe_encode(uint8_t bytes[32], const mb_fe *a) {
    mb_fe value = *a;
    /* Folding bit 255 leaves less than 2^255 + 19, which is less than 2p. */
    add_small(&value, (mb_limb)(mask_of(take_top_bit(&value)) & 19U));
    /* value >= p exactly when value + 19 reaches bit 255, and the rest is then value - p. */
    mb_fe reduced = value;
    add_small(&reduced, 19);
    mb_fe_swap(&value, &reduced, take_top_bit(&reduced));
    for (size_t i = 0; i < 32; i++) {
        bytes[i] = (uint8_t)value.limbs[i / LIMB_BYTES];
        value.limbs[i / LIMB_BYTES] >>= 8;
    }
    mb_wipe(&reduced, sizeof reduced);
}
