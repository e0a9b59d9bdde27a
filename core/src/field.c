/* The field operations for which there is also assembly. Below, w = 2^MB_LIMB_BITS.
 * Inlined by link-time optimisation, their limbs would swell each caller's frame past the wipes. */
#include "field.h"
#include "secrecy.h"

#define TOP (MB_LIMBS - 1)

/* Stores limbs + overflow * 2^256, for overflow < 2^18. Everything from bit 255 up becomes a
 * number below 2^24, and adding that to 255 bits cannot overflow. */
static void fold(mb_fe *out, mb_limb limbs[MB_LIMBS], mb_wide overflow) {
    const mb_wide excess = (overflow << 1) | (limbs[TOP] >> (MB_LIMB_BITS - 1));
    limbs[TOP] &= (mb_limb)-1 >> 1;
    mb_wide sum = mb_multiply_limbs(19, (mb_limb)excess);
    /* A compiler that knows this limb to be 0 or 1 would branch in place of multiplying. */
    sum += mb_multiply_limbs(19, mb_opaque((mb_limb)(excess >> MB_LIMB_BITS))) << MB_LIMB_BITS;
    for (size_t i = 0; i < MB_LIMBS; i++) {
        sum += limbs[i];
        limbs[i] = (mb_limb)sum;
        sum >>= MB_LIMB_BITS;
    }
    mb_store_limbs(out->words, limbs);
}

MB_NOINLINE void mb_fe_add(mb_fe *out, const mb_fe *a, const mb_fe *b) {
    mb_limb limbs[MB_LIMBS];
    mb_wide sum = 0;
    for (size_t i = 0; i < MB_LIMBS; i++) {
        sum += (mb_wide)mb_limb_at(a->words, i) + mb_limb_at(b->words, i);
        limbs[i] = (mb_limb)sum;
        sum >>= MB_LIMB_BITS;
    }
    fold(out, limbs, sum);
}

/* The complement of b is 2^256 - 1 - b = 37 - b, so a - b = a + ~b + (2^256 - 75). */
MB_NOINLINE void mb_fe_sub(mb_fe *out, const mb_fe *a, const mb_fe *b) {
    mb_limb limbs[MB_LIMBS];
    mb_wide sum = 0;
    for (size_t i = 0; i < MB_LIMBS; i++) {
        const mb_limb offset = (mb_limb)(i == 0 ? -75 : -1);
        sum += (mb_wide)mb_limb_at(a->words, i) + (mb_limb)~mb_limb_at(b->words, i) + offset;
        limbs[i] = (mb_limb)sum;
        sum >>= MB_LIMB_BITS;
    }
    fold(out, limbs, sum);
}

MB_NOINLINE void mb_fe_mul(mb_fe *out, const mb_fe *a, const mb_fe *b) {
    mb_limb product[2 * MB_LIMBS] = {0};
    /* (w - 1)^2 + 2(w - 1) = w^2 - 1, so `sum` never overflows. */
    for (size_t i = 0; i < MB_LIMBS; i++) {
        const mb_limb factor = mb_limb_at(a->words, i);
        mb_wide sum = 0;
        for (size_t j = 0; j < MB_LIMBS; j++) {
            sum += mb_multiply_limbs(factor, mb_limb_at(b->words, j)) + product[i + j];
            product[i + j] = (mb_limb)sum;
            sum >>= MB_LIMB_BITS;
        }
        product[i + MB_LIMBS] = (mb_limb)sum;
    }
    /* low + 38 * high is below 39 * 2^256. */
    mb_wide sum = 0;
    for (size_t i = 0; i < MB_LIMBS; i++) {
        sum += mb_multiply_limbs(38, product[i + MB_LIMBS]) + product[i];
        product[i] = (mb_limb)sum;
        sum >>= MB_LIMB_BITS;
    }
    fold(out, product, sum);
}

void mb_fe_square(mb_fe *out, const mb_fe *a) { mb_fe_mul(out, a, a); }

/* 121666 is twice 60833, which fits the narrowest limb. */
MB_NOINLINE void mb_fe_mul_a24_add(mb_fe *out, const mb_fe *a, const mb_fe *b) {
    mb_fe twice;
    mb_fe_add(&twice, a, a);
    mb_limb limbs[MB_LIMBS];
    mb_wide sum = 0;
    for (size_t i = 0; i < MB_LIMBS; i++) {
        sum += mb_multiply_limbs(60833U, mb_limb_at(twice.words, i)) + mb_limb_at(b->words, i);
        limbs[i] = (mb_limb)sum;
        sum >>= MB_LIMB_BITS;
    }
    fold(out, limbs, sum);
}

void mb_fe_select(mb_fe *out, const mb_fe *a, unsigned bit) {
    const mb_limb mask = mb_mask_of(bit);
    mb_limb limbs[MB_LIMBS];
    for (size_t i = 0; i < MB_LIMBS; i++) {
        const mb_limb old = mb_limb_at(out->words, i);
        limbs[i] = old ^ (mask & (old ^ mb_limb_at(a->words, i)));
    }
    mb_store_limbs(out->words, limbs);
}

void mb_fe_lookup(mb_fe *out, const mb_fe column[8], unsigned index) {
    *out = column[0];
    for (unsigned entry = 1; entry < 8; entry++) {
        /* Only zero borrows, and so sets bit 3. */
        mb_fe_select(out, &column[entry],
                     ((unsigned)mb_opaque((mb_limb)((entry ^ index) - 1U)) >> 3) & 1U);
    }
}
