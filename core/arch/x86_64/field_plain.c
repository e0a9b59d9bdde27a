/* field.S for a processor without ADX: see processor.h. */
#define mb_fe_add mb_plain_fe_add
#define mb_fe_sub mb_plain_fe_sub
#define mb_fe_mul mb_plain_fe_mul
#define mb_fe_square mb_plain_fe_square
#define mb_fe_mul_a24_add mb_plain_fe_mul_a24_add
#define mb_fe_select mb_plain_fe_select
#define mb_fe_lookup mb_plain_fe_lookup
#include "../../src/field.c" /* NOLINT(bugprone-suspicious-include) */
