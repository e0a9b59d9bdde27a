/* Integers modulo the group's order, as 32 little-endian bytes. Results are below the order, and
 * outputs may alias inputs. */
#ifndef MB_SCALAR_H
#define MB_SCALAR_H

#include "mirrorball.h"

void mb_scalar_from_wide(uint8_t out[32], const uint8_t wide[64]);
/* The factors may be any 256-bit numbers. */
void mb_scalar_mul(uint8_t out[32], const uint8_t a[32], const uint8_t b[32]);
/* The terms must be below the order. */
void mb_scalar_add(uint8_t out[32], const uint8_t a[32], const uint8_t b[32]);

/* out = (a + adds_order * order + top_bit * 2^256) / 2, rounded down and not reduced. */
void mb_scalar_shift_right(uint8_t out[32], const uint8_t a[32], unsigned adds_order,
                           unsigned top_bit);

static inline void mb_scalar_halve(uint8_t out[32], const uint8_t a[32]) {
    mb_scalar_shift_right(out, a, a[0] & 1U, 0);
}

#endif
