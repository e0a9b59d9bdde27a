/* src/edwards_base.c with 7 doublings and not 63. Digits and signs are as in mb_point_comb. */
#include "edwards_base.h"
#include "secrecy.h"
#include "word_tables.h"

/* The lowest bit of each byte. Byte j's lands on bit 28 + j, and no two products meet. */
static unsigned teeth_of(uint32_t word) { return ((word & 0x01010101U) * 0x10204080U) >> 28; }

void mb_point_multiply_base(mb_point *out, const uint8_t scalar[32]) {
    uint32_t bits[8]; /* this code is for little-endian processors alone */
    mb_recode((uint8_t *)bits, scalar);
    out->e = mb_fe_zero;
    out->f = out->g = out->h = mb_fe_one;
    unsigned previous_sign = 1;
    for (unsigned position = 8; position-- > 0;) {
        for (size_t word = 0; word < 8; word++) {
            const unsigned digits = teeth_of(bits[word] >> position);
            const unsigned sign = digits >> 3;
            mb_fe_negate_if(&out->e, sign ^ previous_sign);
            previous_sign = sign;
            mb_point_add_entry(out, &mb_word_tables[word], (digits ^ mb_mask_of(sign ^ 1U)) & 7U);
        }
        if (position != 0) {
            mb_point_double(out);
        }
    }
    mb_fe_negate_if(&out->e, previous_sign ^ 1U);
}
