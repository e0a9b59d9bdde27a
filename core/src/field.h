/* Integers modulo p = 2^255 - 19.
 *
 * An element is any 256-bit number, so every function accepts whatever any other returns. What
 * overflows is folded back in, since 2^255 = 19 (mod p). Outputs may alias inputs, unless a
 * comment says otherwise. */
#ifndef MB_FIELD_H
#define MB_FIELD_H

#include "mirrorball.h"

/* These are in field.c, which a file of that name under arch/ replaces. */
#if defined(MB_ASSEMBLY) && defined(__arm__) && __ARM_ARCH_PROFILE == 'M'
#include "field_cortex_m.h"
#else
void mb_fe_add(mb_fe *out, const mb_fe *a, const mb_fe *b);
void mb_fe_sub(mb_fe *out, const mb_fe *a, const mb_fe *b);
void mb_fe_mul(mb_fe *out, const mb_fe *a, const mb_fe *b);
void mb_fe_square(mb_fe *out, const mb_fe *a);
/* out = 121666 a + b, the ladder's one multiplication by a constant. */
void mb_fe_mul_a24_add(mb_fe *out, const mb_fe *a, const mb_fe *b);
/* Copies `a` to `out` if `bit` is 1, and not if it is 0. */
void mb_fe_select(mb_fe *out, const mb_fe *a, unsigned bit);
/* out = column[index], having read all eight. */
void mb_fe_lookup(mb_fe *out, const mb_fe column[8], unsigned index);
#endif

/* On Cortex-M a caller of those routines saves every register. This marks a function that is kept
 * apart so that its own caller's frame, which lies above deeper calls, stays small. */
#if defined(MB_ASSEMBLY) && defined(__arm__) && __ARM_ARCH_PROFILE == 'M'
#define MB_OWN_FRAME __attribute__((noinline))
#else
#define MB_OWN_FRAME
#endif

/* `sum` must not alias an input. */
static inline void mb_fe_add_sub(mb_fe *sum, mb_fe *difference, const mb_fe *a, const mb_fe *b) {
#ifdef MB_HAS_FUSED_SUMS
    mb_fe_fused_add_sub(sum, difference, a, b);
#else
    mb_fe_add(sum, a, b);
    mb_fe_sub(difference, a, b);
#endif
}

/* a = 2 a + b. They must not alias. */
static inline void mb_fe_double_and_add(mb_fe *a, const mb_fe *b) {
#ifdef MB_HAS_FUSED_SUMS
    mb_fe_fused_add_twice(a, a, b);
#else
    mb_fe_add(a, a, a);
    mb_fe_add(a, a, b);
#endif
}

/* field_forms.c: constants, signs and encodings. */

extern const mb_fe mb_fe_zero, mb_fe_one;
void mb_fe_negate_if(mb_fe *a, unsigned bit);
/* Ignores bit 255, as X25519 does. */
void mb_fe_decode(mb_fe *out, const uint8_t bytes[32]);
/* Leaves the one representative below p. */
void mb_fe_reduce(mb_fe *a);
/* These reduce `a` on the way. A negative element is an odd one. */
unsigned mb_fe_is_zero(mb_fe *a);
unsigned mb_fe_is_negative(mb_fe *a);
void mb_fe_encode(uint8_t bytes[32], mb_fe *a);

/* a^(2^250 - 1), from which square roots follow. `out` must not alias `a`. */
void mb_fe_power_250_ones(mb_fe *out, const mb_fe *a);
/* Zero gives zero. */
void mb_fe_invert(mb_fe *out, const mb_fe *a);

#endif
