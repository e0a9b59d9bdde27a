/* src/edwards_fixed.c, but the base point takes 52 additions and 3 doublings. */
#include "constants.h"
#include "edwards.h"
#include "secrecy.h"
#include "wide_table.h"

/* SSE2, which every x86-64 has. */
typedef int32_t vector __attribute__((vector_size(16), may_alias));
enum { VECTORS = 3 * sizeof(mb_fe) / sizeof(vector) };

/* XORs every entry together, but clears the sum until the wanted one is reached. That takes two
 * instructions for a vector, where masking each entry would take three. */
static void look_up(vector out[VECTORS], const mb_fe comb[MB_ENTRIES][3], unsigned index) {
    const vector wanted = (vector){0} + (int32_t)index;
    const vector *entries = (const vector *)comb;
    vector found[VECTORS] = {{0}};
    vector entry = {0};
    for (size_t i = 0; i < MB_ENTRIES; i++, entries += VECTORS, entry += 1) {
        vector keeps = entry > wanted;
        __asm__("" : "+x"(keeps)); /* as mb_opaque */
        MB_UNROLLED for (size_t j = 0; j < VECTORS; j++) {
            found[j] = (found[j] & keeps) ^ entries[j];
        }
    }
    MB_UNROLLED for (size_t j = 0; j < VECTORS; j++) { out[j] = found[j]; }
}

/* Every fourth bit from `first`, five in all. */
static unsigned teeth_at(const uint8_t *bits, unsigned first) {
    unsigned digits = 0;
    MB_UNROLLED for (unsigned tooth = 0; tooth < MB_TEETH; tooth++) {
        digits |= mb_bit_at(bits, first + (MB_SPACING * tooth)) << tooth;
    }
    return digits;
}

/* As mb_point_comb. */
static void multiply_base(mb_point *out, const uint8_t scalar[32]) {
    uint8_t bits[33];
    mb_recode(bits, scalar);
    /* There are 260 digits and not 256, so the leading 1 moves up. */
    bits[31] &= 0x7FU;
    bits[32] = 8;
    out->e = mb_fe_zero;
    out->f = out->g = out->h = mb_fe_one;
    unsigned previous_sign = 1;
    for (unsigned position = MB_SPACING; position-- > 0;) {
        for (unsigned comb = 0; comb < MB_COMBS; comb++) {
            const unsigned digits = teeth_at(bits, position + (MB_SPACING * MB_TEETH * comb));
            const unsigned sign = digits / MB_ENTRIES;
            vector entry[VECTORS];
            look_up(entry, mb_wide_table[comb], (digits ^ (unsigned)mb_mask_of(sign ^ 1U)) % MB_ENTRIES);
            mb_fe_negate_if(&out->e, sign ^ previous_sign);
            previous_sign = sign;
            mb_point_add_chosen(out, (const mb_fe *)entry);
        }
        if (position != 0) {
            mb_point_double(out);
        }
    }
    mb_fe_negate_if(&out->e, previous_sign ^ 1U);
}

void mb_point_multiply_fixed(mb_point *out, const mb_table *table, const uint8_t scalar[32]) {
    static const mb_comb comb = {{0, 64, 128, 192}, 1, 63};
    if (table == &mb_base_table) {
        multiply_base(out, scalar);
        return;
    }
    mb_signed_bits digits;
    mb_recode(digits.bits, scalar);
    mb_point_comb(out, table, &comb, &digits);
}
