/* constants.c is generated from what Sage derives, and from the reference. */
#ifndef MB_CONSTANTS_H
#define MB_CONSTANTS_H

#include "mirrorball.h"

extern const mb_fe mb_d, mb_half_d, mb_sqrt_minus_1, mb_inverse_sqrt_a_minus_d;
/* The order of the base point, 2^256 less it, and 2^256 and 2^512 modulo it. */
extern const uint32_t mb_order[8], mb_minus_order[8], mb_radix[8], mb_radix_squared[8];
extern const mb_table mb_base_table;
extern const uint64_t mb_keccak_round_constants[24];
extern const uint32_t mb_keccak_start[50], mb_xoodoo_start[12], mb_lite_start[12];

#endif
