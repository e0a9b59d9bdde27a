#include "edwards_base.h"
#include "constants.h"

void mb_point_multiply_base(mb_point *out, const uint8_t scalar[32]) {
    mb_point_multiply_fixed(out, &mb_base_table, scalar);
}
