/* The curve -x^2 + y^2 = 1 + d x^2 y^2, which is Curve25519 in Edwards form. Its addition law has
 * no exceptions. Both formulas of Hisil, Wong, Carter and Dawson end in the form of an mb_point,
 * and each then computes only the extended coordinates that it needs. */
#ifndef MB_EDWARDS_H
#define MB_EDWARDS_H

#include "field.h"

/* A scalar k as 256 digits that are each 1 or -1: k is the sum of (2 bit_i - 1) 2^i. */
typedef struct {
    uint8_t bits[32];
} mb_signed_bits;

/* Which digits the four teeth of a table meet. A position runs from `last` down to 0 in steps of
 * `doublings`, and tooth j meets digit position + offsets[j] of the scalars laid end to end. */
typedef struct {
    uint16_t offsets[4];
    uint8_t doublings, last;
} mb_comb;

/* The scalar must be below 2^255. The result is right modulo the group's order, and may
 * replace it. */
void mb_recode(uint8_t bits[32], const uint8_t scalar[32]);

/* Entry i of the table is the fourth tooth, plus each other tooth j if bit j of i is set, and
 * minus it otherwise. */
void mb_point_comb(mb_point *out, const mb_table *table, const mb_comb *comb,
                   const mb_signed_bits *scalars);

/* edwards_fixed.c */

/* For a table whose teeth are P, 2^64 P, 2^128 P and 2^192 P. */
void mb_point_multiply_fixed(mb_point *out, const mb_table *table, const uint8_t scalar[32]);

/* edwards_steps.c */

void mb_point_double(mb_point *p);
void mb_point_add_entry(mb_point *p, const mb_table *table, unsigned index);
void mb_point_add_addend(mb_point *p, const mb_addend *q);

/* edwards_variable.c */

void mb_point_add(mb_point *p, const mb_point *q);

/* edwards_two.c */

/* Packs q into p. Both must have f = g = 1, as decoded points do, which leaves the room. */
static inline void mb_point_pack(mb_point *p, const mb_point *q) {
    p->f = q->e;
    p->g = q->h;
}
/* The packed points p and q become j p + k q, with the doublings shared. Spoils the scalars. */
void mb_point_multiply_two(mb_point *packed, uint8_t j[32], uint8_t k[32]);

/* edwards_ladder.c */

/* For k below the order. A product whose order divides 4 may come out with x = 0 / 0, which
 * stays so under addition and doubling, and is encoded as the identity. */
void mb_point_multiply(mb_point *p, const uint8_t k[32]);

#endif
