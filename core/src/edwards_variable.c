/* Sums of points that arrive at run time, and of their multiples, for which a table is built. */
#include "constants.h"
#include "edwards.h"
#include "secrecy.h"

/* A point made ready to be added: Y + X, Y - X, 2Z and 2dT. */
typedef struct {
    mb_fe sum, difference, z, t;
} addend;

static void prepare(addend *out, const mb_point *p) {
    mb_fe_mul(&out->z, &p->e, &p->f); /* X */
    mb_fe_mul(&out->t, &p->g, &p->h); /* Y */
    mb_fe_add_sub(&out->sum, &out->difference, &out->t, &out->z);
    mb_fe_mul(&out->z, &p->f, &p->g);
    mb_fe_add(&out->z, &out->z, &out->z);
    mb_fe_mul(&out->t, &p->e, &p->h);
    mb_fe_mul(&out->t, &out->t, &mb_d);
    mb_fe_add(&out->t, &out->t, &out->t);
}

static void negate(addend *q) {
    const mb_fe sum = q->sum;
    q->sum = q->difference;
    q->difference = sum;
    mb_fe_sub(&q->t, &mb_fe_zero, &q->t);
}

typedef struct {
    mb_fe *x, *y, *z;
} projective;

/* Leaves the coordinates that `p` had in `before`. */
static void add(mb_point *p, const addend *q, const projective *before) {
    mb_fe_mul(before->x, &p->e, &p->f);
    mb_fe_mul(before->y, &p->g, &p->h);
    mb_fe_mul(before->z, &p->f, &p->g);
    mb_fe_mul(&p->e, &p->e, &p->h);
    mb_fe_mul(&p->e, &p->e, &q->t);
    mb_fe_mul(&p->f, before->z, &q->z);
    mb_fe_add_sub(&p->g, &p->f, &p->f, &p->e);
    mb_fe t;
    mb_fe_add_sub(&p->e, &t, before->y, before->x);
    mb_fe_mul(&p->e, &p->e, &q->sum);
    mb_fe_mul(&t, &t, &q->difference);
    mb_fe_add_sub(&p->h, &p->e, &p->e, &t);
}

void mb_point_add(mb_point *p, const mb_point *q) {
    addend ready;
    mb_fe x;
    mb_fe y;
    mb_fe z;
    const projective unused = {&x, &y, &z};
    prepare(&ready, q);
    add(p, &ready, &unused);
}

/* While it is being built, a table's three columns hold X, Y and Z. */
static projective entry(mb_table *table, unsigned index) {
    const projective place = {&table->half_sum[index], &table->half_difference[index],
                              &table->dxy[index]};
    return place;
}

/* Divides every entry by its Z with one inversion, and puts it in the form that the comb adds. */
static void normalise(mb_table *table) {
    mb_fe product = table->dxy[0];
    mb_fe inverse;
    for (unsigned i = 1; i < 8; i++) {
        const projective p = entry(table, i);
        mb_fe_mul(p.x, p.x, &product);
        mb_fe_mul(p.y, p.y, &product);
        mb_fe_mul(&product, &product, p.z);
    }
    mb_fe_add(&product, &product, &product);
    mb_fe_invert(&inverse, &product);
    mb_fe four_d;
    mb_fe_add(&four_d, &mb_d, &mb_d);
    mb_fe_add(&four_d, &four_d, &four_d);
    for (unsigned i = 8; i-- > 0;) {
        const projective p = entry(table, i);
        mb_fe *half_x = &product;
        mb_fe_mul(half_x, p.x, &inverse);
        mb_fe_mul(p.y, p.y, &inverse);
        mb_fe_mul(&inverse, &inverse, p.z);
        mb_fe_mul(p.z, half_x, p.y);
        mb_fe_mul(p.z, p.z, &four_d);
        mb_fe_add_sub(p.x, p.y, p.y, half_x);
    }
}

/* `p` is entry 0, and steps[j] is twice tooth j. In Gray-code order each entry is one addition
 * from the last. A step is negated once taken, since its next use takes it back. */
static void build(mb_table *table, mb_point *p, addend steps[3]) {
    static const uint8_t changed_bit[7] = {0, 1, 0, 2, 0, 1, 0};
    unsigned index = 0;
    for (size_t i = 0; i < sizeof changed_bit; i++) {
        const projective place = entry(table, index);
        add(p, &steps[changed_bit[i]], &place);
        negate(&steps[changed_bit[i]]);
        index ^= 1U << changed_bit[i];
    }
    const projective last = entry(table, index);
    mb_fe_mul(last.x, &p->e, &p->f);
    mb_fe_mul(last.y, &p->g, &p->h);
    mb_fe_mul(last.z, &p->f, &p->g);
    normalise(table);
}

/* Doubles `p` once for each step, and keeps each double. */
static void keep_doubles(addend *steps, size_t count, mb_point *p) {
    for (size_t i = 0; i < count; i++) {
        mb_point_double(p);
        prepare(&steps[i], p);
    }
}

/* The teeth are p, 2p, q and 2q, so entry 0 is q - 3p. */
static MB_NOINLINE void build_for_two(mb_table *table, mb_point *scratch, const mb_point *p,
                                      const mb_point *q) {
    addend steps[3];
    const projective unused = entry(table, 0);
    *scratch = *q;
    keep_doubles(&steps[2], 1, scratch);
    *scratch = *p;
    keep_doubles(steps, 2, scratch);
    mb_fe_sub(&scratch->e, &mb_fe_zero, &scratch->e);
    addend ready;
    prepare(&ready, p);
    add(scratch, &ready, &unused);
    prepare(&ready, q);
    add(scratch, &ready, &unused);
    build(table, scratch, steps);
}

void mb_point_multiply_two(mb_point *out, const uint8_t j[32], const mb_point *p,
                           const uint8_t k[32], const mb_point *q) {
    static const mb_comb comb = {{0, 1, 256, 257}, 2, 254};
    mb_table table;
    mb_signed_bits digits[2];
    build_for_two(&table, out, p, q);
    mb_recode(&digits[0], j);
    mb_recode(&digits[1], k);
    mb_point_comb(out, &table, &comb, digits);
}
