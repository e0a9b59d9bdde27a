/* a^(p - 2), for a processor that has no multiplier to trust. */
#include "field_invert.h"

#if MB_INVERTS_BY_POWER

/* p - 2 is 250 ones and then 01011. */
void mb_fe_invert_first(mb_inversion *space) {
    mb_fe *const out = &space->elements[0];
    mb_fe *const a = &space->elements[1];
    *a = *out;
    mb_fe_power_250_ones(out, a);
    for (unsigned bit = 0x10; bit != 0; bit >>= 1) {
        mb_fe_square(out, out);
        if ((0x0BU & bit) != 0) {
            mb_fe_mul(out, out, a);
        }
    }
}

#endif
