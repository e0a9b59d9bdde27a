/* Product scanning, with each column summed in the multiplier's accumulator. */
#include "field.h"
#include "multiplier.h"

void mb_fe_mul(mb_fe *out, const mb_fe *a, const mb_fe *b) {
    mb_limb product[2 * MB_LIMBS];
    RESLO = 0;
    RESHI = 0;
    for (size_t column = 0; column < (2 * MB_LIMBS) - 1; column++) {
        const size_t first = column < MB_LIMBS ? 0 : column - (MB_LIMBS - 1);
        const mb_limb *const end = &a->limbs[column - first + 1];
        const mb_limb *falling = &b->limbs[column - first + 1];
        mb_limb carries = 0; /* at most one for each of 16 products */
        for (const mb_limb *rising = &a->limbs[first]; rising != end; rising++) {
            MAC = *rising;
            OP2 = *--falling;
            carries += SUMEXT;
        }
        product[column] = RESLO;
        RESLO = RESHI;
        RESHI = carries;
    }
    product[(2 * MB_LIMBS) - 1] = RESLO;

    /* low + 38 * high is below 39 * 2^256, and no step reaches 2^32. */
    RESLO = 0;
    for (size_t i = 0; i < MB_LIMBS; i++) {
        RESHI = 0;
        MAC = 38;
        OP2 = product[i + MB_LIMBS];
        MAC = 1;
        OP2 = product[i];
        out->limbs[i] = RESLO;
        RESLO = RESHI;
    }
    mb_fe_fold(out, RESLO);
}
