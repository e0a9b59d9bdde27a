/* src/edwards_two.c for a chip with 2 KB of RAM, at a seventh more time. The table leaves out each
 * entry's d x y, and is built with no other point beside it but the running sum. */
#include "constants.h"
#include "edwards.h"
#include "secrecy.h"

/* y + x and y - x. Entry i is (2 (i mod 4) - 3) p + (2 (i / 4) + 1) q. */
typedef struct {
    mb_fe sum[8], difference[8];
} table;

/* The order in which entries are made. Each is 2p or 2q away from the one before. */
static const uint8_t path[8] = {0, 4, 5, 1, 2, 6, 7, 3};
/* Until they are no longer needed, p and q lie in the last two. */
enum { P = 7, Q = 3 };

static void negate(mb_point *p) { mb_fe_sub(&p->e, &mb_fe_zero, &p->e); }

static void make_neutral(mb_point *p) {
    mb_wipe(p, sizeof *p);
    p->f.words[0] = p->g.words[0] = p->h.words[0] = 1;
}

static MB_NOINLINE void add_entry(mb_point *p, const table *t, unsigned index) {
    mb_fe a;
    mb_fe b;
    mb_fe_mul(&a, &p->e, &p->f);    /* X */
    mb_fe_mul(&p->e, &p->e, &p->h); /* T */
    mb_fe_mul(&p->h, &p->g, &p->h); /* Y */
    mb_fe_mul(&p->f, &p->f, &p->g); /* Z */
    mb_fe_add_sub(&p->g, &p->h, &p->h, &a);
    mb_fe_lookup(&a, t->sum, index);
    mb_fe_lookup(&b, t->difference, index);
    mb_fe_mul(&p->g, &p->g, &a);
    mb_fe_mul(&p->h, &p->h, &b);
    mb_fe_add(&a, &a, &b); /* 2y */
    mb_fe_mul(&p->e, &p->e, &a);
    mb_fe_sub(&a, &a, &b);
    mb_fe_sub(&a, &a, &b); /* 2x */
    mb_fe_mul(&p->e, &p->e, &a);
    mb_fe_mul(&a, &p->e, &mb_half_d); /* 2d x y T */
    mb_fe_add_sub(&b, &p->e, &p->g, &p->h);
    p->h = b;
    mb_fe_add(&p->f, &p->f, &p->f);
    mb_fe_add_sub(&p->g, &p->f, &p->f, &a);
}

/* Multiplies the first entries that were made. */
static void scale(table *t, size_t count, const mb_fe *factor) {
    for (size_t i = 0; i < count; i++) {
        mb_fe_mul(&t->sum[path[i]], &t->sum[path[i]], factor);
        mb_fe_mul(&t->difference[path[i]], &t->difference[path[i]], factor);
    }
}

/* The entries share one denominator, which takes in that of each new one. */
static MB_NOINLINE void keep(table *t, size_t count, const mb_point *p, mb_fe *denominator) {
    mb_fe *const sum = &t->sum[path[count]];
    mb_fe *const difference = &t->difference[path[count]];
    mb_fe z;
    mb_fe_mul(&z, &p->e, denominator);
    mb_fe_mul(difference, &p->h, denominator);
    mb_fe_mul(&z, &z, &p->f);                 /* X */
    mb_fe_mul(difference, difference, &p->g); /* Y */
    mb_fe_add_sub(sum, difference, difference, &z);
    mb_fe_mul(&z, &p->f, &p->g);
    mb_fe_mul(denominator, denominator, &z);
    scale(t, count, &z);
}

static void build(table *t, mb_point *p) {
    mb_fe denominator = mb_fe_one;
    mb_fe_add_sub(&t->sum[P], &t->difference[P], &p->h, &p->e);
    mb_fe_add_sub(&t->sum[Q], &t->difference[Q], &p->g, &p->f);
    make_neutral(p);
    for (size_t i = 0; i < 3; i++) {
        add_entry(p, t, P);
    }
    negate(p);
    add_entry(p, t, Q);
    keep(t, 0, p, &denominator);
    for (size_t i = 1; i < 8; i++) {
        const unsigned subtracts = path[i] < path[i - 1];
        mb_fe_negate_if(&p->e, subtracts);
        add_entry(p, t, i % 2 == 0 ? P : Q);
        add_entry(p, t, i % 2 == 0 ? P : Q);
        mb_fe_negate_if(&p->e, subtracts);
        keep(t, i, p, &denominator);
    }
    mb_fe_invert(&denominator, &denominator);
    scale(t, 8, &denominator);
}

/* Digits `position` and the one above, where that is even. */
static unsigned two_digits(const uint8_t bits[32], unsigned position) {
    return ((unsigned)bits[position / 8] >> (position % 8)) & 3U;
}

/* As mb_point_comb. */
void mb_point_multiply_two(mb_point *packed, uint8_t j[32], uint8_t k[32]) {
    table t;
    mb_recode(j, j);
    mb_recode(k, k);
    build(&t, packed);
    make_neutral(packed);
    unsigned previous_sign = 1;
    for (unsigned position = 254;; position -= 2) {
        const unsigned digits = two_digits(j, position) | (two_digits(k, position) << 2);
        const unsigned sign = digits >> 3;
        mb_fe_negate_if(&packed->e, sign ^ previous_sign);
        previous_sign = sign;
        add_entry(packed, &t, (digits ^ (unsigned)mb_mask_of(sign ^ 1U)) & 7U);
        if (position == 0) {
            break;
        }
        mb_point_double(packed);
        mb_point_double(packed);
    }
    mb_fe_negate_if(&packed->e, previous_sign ^ 1U);
}
