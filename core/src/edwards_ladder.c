/* One multiple of a point, by the Montgomery ladder, which needs no table. */
#include "edwards.h"
#include "ladder.h"

/* Leaves k P in (x2 : z2) and (k + 1) P in (x3 : z3). */
static void climb(mb_ladder *l, const mb_point *p, const uint8_t k[32]) {
    mb_fe_add_sub(&l->x1, &l->t, &p->f, &p->h); /* u = (1 + y) / (1 - y) */
    mb_fe_invert(&l->x2, &l->t);
    mb_fe_mul(&l->x1, &l->x1, &l->x2);
    l->x3 = l->x1;
    l->x2 = l->z3 = mb_fe_one;
    l->z2 = mb_fe_zero;
    const unsigned is_swapped = mb_ladder_climb(l, k, 252, 0, 0);
    mb_fe *const pairs[2][2] = {{&l->x2, &l->x3}, {&l->z2, &l->z3}};
    for (size_t i = 0; i < 2; i++) {
        l->t = *pairs[i][0];
        mb_fe_select(pairs[i][0], pairs[i][1], is_swapped);
        mb_fe_select(pairs[i][1], &l->t, is_swapped);
    }
}

/* Okeya and Sakurai's recovery of the other coordinate. With P = (u, v) and k P = (u2, v2),
 *     2 v v2 z2^2 z3 = n = ((u x2 + z2)(x2 + u z2 + 2A z2) - 2A z2^2) z3 - (x2 - u z2)^2 x3.
 * An Edwards x is c u / v, where c^2 = -(A + 2). So that of k P is 2 c^2 u x2 z2 z3 / (n x). */
void mb_point_multiply(mb_point *p, const uint8_t k[32]) {
    static const mb_fe two_a = {{2 * 486662UL}};
    static const mb_fe minus_two_c_squared = {{2 * 486664UL}};
    mb_ladder l;
    mb_point q;
    climb(&l, p, k);
    mb_fe_mul(&l.t, &l.x1, &l.z2);
    mb_fe_add_sub(&q.g, &l.t, &l.x2, &l.t);
    mb_fe_square(&l.t, &l.t);
    mb_fe_mul(&l.x3, &l.x3, &l.t);
    mb_fe_mul(&q.f, &l.z2, &two_a);
    mb_fe_add(&q.g, &q.g, &q.f);
    mb_fe_mul(&q.e, &l.x1, &l.x2);
    mb_fe_add(&l.t, &q.e, &l.z2);
    mb_fe_mul(&q.g, &q.g, &l.t);
    mb_fe_mul(&q.f, &q.f, &l.z2);
    mb_fe_sub(&q.g, &q.g, &q.f);
    mb_fe_mul(&q.g, &q.g, &l.z3);
    mb_fe_sub(&q.g, &l.x3, &q.g); /* -n */
    mb_fe_mul(&q.g, &q.g, &p->e);
    mb_fe_mul(&q.e, &q.e, &l.z2);
    mb_fe_mul(&q.e, &q.e, &l.z3);
    mb_fe_mul(&q.e, &q.e, &minus_two_c_squared);
    mb_fe_mul(&q.e, &q.e, &p->g);
    mb_fe_add_sub(&q.f, &q.h, &l.x2, &l.z2); /* y = (u - 1) / (u + 1) */

    /* If (k + 1) P is the neutral point, the formula gives 0 / 0 and the product is -P. */
    const unsigned is_regular = mb_fe_is_zero(&l.z3) ^ 1U;
    mb_fe_sub(&p->e, &mb_fe_zero, &p->e);
    mb_fe_select(&p->e, &q.e, is_regular);
    mb_fe_select(&p->f, &q.f, is_regular);
    mb_fe_select(&p->g, &q.g, is_regular);
    mb_fe_select(&p->h, &q.h, is_regular);
}
