/* Inversion in memory that the caller lends, so that it need not deepen the stack. */
#ifndef MB_FIELD_INVERT_H
#define MB_FIELD_INVERT_H

#include "field.h"
#include "limbs.h"

#if MB_LIMB_BITS == 16
typedef int16_t mb_digit;
#else
typedef mb_signed_limb mb_digit;
#endif
#define MB_DIGIT_BITS (15 * MB_LIMB_BITS / 16)
#define MB_DIGITS ((255 / MB_DIGIT_BITS) + 1)

typedef union {
    mb_fe elements[2];
    mb_digit numbers[5][MB_DIGITS];
} mb_inversion;

/* Inverts the first element, and spoils the rest. Zero gives zero. */
void mb_fe_invert_first(mb_inversion *space);

/* Encodes a / b. Either may lie in `space`, but not partly over its first element. */
void mb_fe_encode_quotient(uint8_t bytes[32], const mb_fe *a, const mb_fe *b, mb_inversion *space);

#endif
