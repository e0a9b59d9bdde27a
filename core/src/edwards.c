#include "edwards.h"
#include "scalar.h"
#include "secrecy.h"

/* Only odd numbers are sums of such digits, so an even scalar has the order added. For odd k the
 * bits are those of (k + 2^256 - 1) / 2. */
void mb_recode(uint8_t bits[32], const uint8_t scalar[32]) {
    mb_scalar_shift_right(bits, scalar, (scalar[0] & 1U) ^ 1U, 1);
}

/* When the fourth tooth's digit is -1 an entry is to be subtracted. Negating the running sum is
 * cheaper than negating the entry, and is only undone when that digit changes. */
void mb_point_comb(mb_point *out, const mb_table *table, const mb_comb *comb,
                   const mb_signed_bits *scalars) {
    const uint8_t *bits = (const uint8_t *)scalars;
    mb_wipe(out, sizeof *out);
    out->f.words[0] = out->g.words[0] = out->h.words[0] = 1;
    unsigned previous_sign = 1;
    for (unsigned position = comb->last;; position -= comb->doublings) {
        unsigned digits = 0;
        for (size_t tooth = 4; tooth-- > 0;) {
            digits = (digits << 1) | mb_bit_at(bits, position + comb->offsets[tooth]);
        }
        const unsigned sign = digits >> 3;
        mb_fe_negate_if(&out->e, sign ^ previous_sign);
        previous_sign = sign;
        mb_point_add_entry(out, table, (digits ^ (unsigned)mb_mask_of(sign ^ 1U)) & 7U);
        if (position == 0) {
            break;
        }
        for (unsigned i = comb->doublings; i != 0; i--) {
            mb_point_double(out);
        }
    }
    mb_fe_negate_if(&out->e, previous_sign ^ 1U);
}
