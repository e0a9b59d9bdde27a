/* The base point's table for a processor with memory to spare: 13 combs of five teeth, 20 KB. */
#ifndef MB_WIDE_TABLE_H
#define MB_WIDE_TABLE_H

#include "mirrorball.h"

enum { MB_COMBS = 13, MB_TEETH = 5, MB_SPACING = 4, MB_ENTRIES = 16 };

/* Tooth j of comb i is 2^(4 (5 i + j)) times the base point. Entries are chosen as in
 * mb_point_comb, and each is (y + x) / 2, (y - x) / 2 and d x y. Each but the last is stored
 * XORed with the next, so an entry is the XOR of all that is stored from its place on. */
extern const mb_fe mb_wide_table[MB_COMBS][MB_ENTRIES][3] __attribute__((aligned(64)));

/* In edwards_steps.S. */
void mb_point_add_chosen(mb_point *p, const mb_fe entry[3]);

#endif
