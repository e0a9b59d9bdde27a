/* a^(p - 2), for a processor that has no multiplier to trust. It is also for MSP430, where flash is
 * scarcer than cycles: it shares its code with the square root. */
#include "field.h"
#include "limbs.h"

#if MB_INVERTS_BY_POWER

/* p - 2 is 250 ones and then 01011. */
void mb_fe_invert(mb_fe *out, const mb_fe *a) {
    mb_fe_power_250_ones(out, a);
    for (unsigned bit = 0x10; bit != 0; bit >>= 1) {
        mb_fe_square(out, out);
        if ((0x0BU & bit) != 0) {
            mb_fe_mul(out, out, a);
        }
    }
}

#endif
