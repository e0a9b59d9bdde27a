/* Integers modulo p = 2^255 - 19.
 *
 * An element is any 256-bit number, in full little-endian limbs, so every function accepts
 * whatever any other returns. What overflows is folded back in, since 2^256 = 38 (mod p).
 * Outputs may alias inputs. */
#ifndef MB_FIELD_H
#define MB_FIELD_H

#include "mirrorball.h"

/* A limb is half of the widest product that the processor computes itself. */
#if defined(__MSP430__) || defined(__ARM_ARCH_6M__)
typedef uint16_t mb_limb;
typedef uint32_t mb_wide;
#define MB_LIMB_BITS 16
#else
typedef uint32_t mb_limb;
typedef uint64_t mb_wide;
#define MB_LIMB_BITS 32
#endif
#define MB_LIMBS (256 / MB_LIMB_BITS)

typedef struct {
    mb_limb limbs[MB_LIMBS];
} mb_fe;

/* Ignores bit 255, as X25519 does. */
void mb_fe_decode(mb_fe *out, const uint8_t bytes[32]);
/* Writes the one representative below p. */
void mb_fe_encode(uint8_t bytes[32], const mb_fe *a);

void mb_fe_add(mb_fe *out, const mb_fe *a, const mb_fe *b);
void mb_fe_sub(mb_fe *out, const mb_fe *a, const mb_fe *b);
/* In field_mul.c, which a file of that name under arch/ replaces. */
void mb_fe_mul(mb_fe *out, const mb_fe *a, const mb_fe *b);
/* Zero gives zero. `out` must not alias `a`. */
void mb_fe_invert(mb_fe *out, const mb_fe *a);
/* Swaps if `bit` is 1, and not if it is 0. */
void mb_fe_swap(mb_fe *a, mb_fe *b, mb_limb bit);
/* Adds overflow * 2^256, for overflow <= 38. */
void mb_fe_fold(mb_fe *a, mb_limb overflow);

#endif
