#include "field.h"

void mb_fe_mul(mb_fe *out, const mb_fe *a, const mb_fe *b) {
    mb_limb product[2 * MB_LIMBS] = {0};
    /* With w = 2^MB_LIMB_BITS, (w - 1)^2 + 2(w - 1) = w^2 - 1, so `sum` never overflows. */
    for (size_t i = 0; i < MB_LIMBS; i++) {
        mb_wide sum = 0;
        for (size_t j = 0; j < MB_LIMBS; j++) {
            sum += ((mb_wide)a->limbs[i] * b->limbs[j]) + product[i + j];
            product[i + j] = (mb_limb)sum;
            sum >>= MB_LIMB_BITS;
        }
        product[i + MB_LIMBS] = (mb_limb)sum;
    }
    /* low + 38 * high is below 39 * 2^256. */
    mb_wide sum = 0;
    for (size_t i = 0; i < MB_LIMBS; i++) {
        sum += ((mb_wide)38 * product[i + MB_LIMBS]) + product[i];
        out->limbs[i] = (mb_limb)sum;
        sum >>= MB_LIMB_BITS;
    }
    mb_fe_fold(out, (mb_limb)sum);
}
