/* The Montgomery ladder of RFC 7748, section 5. */
#ifndef MB_LADDER_H
#define MB_LADDER_H

#include "field.h"

/* The differential addition treats its two points alike, so they are never swapped: only the one
 * to be doubled is selected, and it lands in (x2 : z2).
 *
 * arch/x86_64/ladder.S relies on this layout, and on x2, z2, x3 and z3 starting as constants,
 * decoded elements or products. */
typedef struct {
    mb_fe t, z2, x2, x3, z3, x1;
} mb_ladder;

void mb_ladder_double(mb_ladder *l);

/* Takes bits `first` down to `last` <= `first`. (x2 : z2) is the higher of the two multiples if
 * the bit before was 1. That bit is `previous`, and the last bit is returned. */
unsigned mb_ladder_climb(mb_ladder *l, const uint8_t *scalar, int first, int last,
                         unsigned previous);

#endif
