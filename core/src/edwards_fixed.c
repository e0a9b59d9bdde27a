#include "edwards.h"

void mb_point_multiply_fixed(mb_point *out, const mb_table *table, const uint8_t scalar[32]) {
    static const mb_comb comb = {{0, 64, 128, 192}, 1, 63};
    mb_signed_bits digits;
    mb_recode(digits.bits, scalar);
    mb_point_comb(out, table, &comb, &digits);
}
