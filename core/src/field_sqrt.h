/* Square roots, for decoding a point. */
#ifndef MB_FIELD_SQRT_H
#define MB_FIELD_SQRT_H

#include "constants.h"
#include "field.h"

/* Returns whether v is a non-zero square, and then `root` is a square root of 1 / v. Its sign
 * does not matter. With r = v^((p - 5) / 8), v r^2 is 1 or -1 for such a v. */
static inline unsigned mb_fe_inverse_sqrt(mb_fe *root, const mb_fe *v) {
    mb_fe check;
    mb_fe t;
    mb_fe_power_250_ones(root, v);
    mb_fe_square(root, root);
    mb_fe_square(root, root);
    mb_fe_mul(root, root, v);
    mb_fe_square(&check, root);
    mb_fe_mul(&check, &check, v);
    mb_fe_add_sub(&t, &check, &check, &mb_fe_one);
    const unsigned is_flipped = mb_fe_is_zero(&t);
    mb_fe_mul(&t, root, &mb_sqrt_minus_1);
    mb_fe_select(root, &t, is_flipped);
    return is_flipped | mb_fe_is_zero(&check);
}

#endif
