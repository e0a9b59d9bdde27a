#include "poly1305.h"
#include "secrecy.h"

enum { LIMBS = MB_POLY1305_LIMBS, LIMB_BYTES = MB_LIMB_BITS / 8 };

static mb_limb limb_at(const uint8_t *bytes, size_t index) {
    mb_limb limb = 0;
    for (size_t i = LIMB_BYTES; i-- > 0;) {
        limb = (mb_limb)(limb << 8) | bytes[(index * LIMB_BYTES) + i];
    }
    return limb;
}

void mb_poly1305_start(mb_poly1305 *poly, const uint8_t key[MB_KEY_BYTES]) {
    static const uint8_t clamp[16] = {0xff, 0xff, 0xff, 0x0f, 0xfc, 0xff, 0xff, 0x0f,
                                      0xfc, 0xff, 0xff, 0x0f, 0xfc, 0xff, 0xff, 0x0f};
    for (size_t i = 0; i < LIMBS; i++) {
        poly->sum[i] = 0;
        poly->r[i] = limb_at(key, i) & limb_at(clamp, i);
        poly->s[i] = limb_at(key + 16, i);
    }
    poly->sum[LIMBS] = 0;
}

void mb_poly1305_block(mb_poly1305 *poly, const uint8_t block[MB_POLY1305_BLOCK_BYTES],
                       unsigned top) {
    mb_limb *sum = poly->sum;
    mb_limb product[(2 * LIMBS) + 1];
    mb_wide carry = 0;
    for (size_t i = 0; i < LIMBS; i++) {
        carry += (mb_wide)sum[i] + limb_at(block, i);
        sum[i] = (mb_limb)carry;
        carry >>= MB_LIMB_BITS;
        product[i] = 0;
    }
    sum[LIMBS] = (mb_limb)(sum[LIMBS] + (mb_limb)carry + top); /* the sum is below 2^131 */

    for (size_t i = 0; i <= LIMBS; i++) {
        carry = 0;
        for (size_t j = 0; j < LIMBS; j++) {
            /* At most (B - 1)^2 + 2 (B - 1) for the base B, which fits. */
            carry += mb_multiply_limbs(sum[i], poly->r[j]) + product[i + j];
            product[i + j] = (mb_limb)carry;
            carry >>= MB_LIMB_BITS;
        }
        product[i + LIMBS] = (mb_limb)carry;
    }

    /* The product is low + 2^130 high, with high below 2^125. That is low + 4 high + high. */
    const mb_limb low_top = product[LIMBS] & 3U;
    mb_limb *four_high = product + LIMBS;
    four_high[0] ^= low_top;
    carry = 0;
    for (size_t i = 0; i < LIMBS; i++) {
        const mb_limb high =
            (mb_limb)((four_high[i] >> 2) | (four_high[i + 1] << (MB_LIMB_BITS - 2)));
        carry += (mb_wide)product[i] + four_high[i] + high;
        sum[i] = (mb_limb)carry;
        carry >>= MB_LIMB_BITS;
    }
    sum[LIMBS] = (mb_limb)(low_top + (mb_limb)carry);
}

void mb_poly1305_finish(mb_poly1305 *poly, uint8_t tag[MB_TAG_BYTES]) {
    /* The sum is below 2 p, and at least p = 2^130 - 5 if adding 5 reaches bit 130. */
    mb_wide carry = 5;
    for (size_t i = 0; i < LIMBS; i++) {
        carry = (carry + poly->sum[i]) >> MB_LIMB_BITS;
    }
    carry = mb_mask_of((unsigned)((poly->sum[LIMBS] + (mb_limb)carry) >> 2)) & 5U;
    for (size_t i = 0; i < LIMBS; i++) {
        carry += (mb_wide)poly->sum[i] + poly->s[i];
        mb_limb limb = (mb_limb)carry;
        carry >>= MB_LIMB_BITS;
        for (size_t j = 0; j < LIMB_BYTES; j++, limb >>= 8) {
            *tag++ = (uint8_t)limb;
        }
    }
}
