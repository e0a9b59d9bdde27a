/* edwards_steps.S for a processor without ADX: see processor.h. */
#define mb_point_double mb_plain_point_double
#define mb_point_add_entry mb_plain_point_add_entry
#define mb_point_add_addend mb_plain_point_add_addend
#define mb_point_add_chosen mb_plain_point_add_chosen
#include "../../src/edwards_steps.c" /* NOLINT(bugprone-suspicious-include) */
#include "wide_table.h"

/* An entry is half of an addend, and so has 1 in place of 2 Z. */
void mb_point_add_chosen(mb_point *p, const mb_fe entry[3]) {
    const mb_addend half = {.sum = entry[0], .difference = entry[1], .z = mb_fe_one, .t = entry[2]};
    mb_point_add_addend(p, &half);
}
