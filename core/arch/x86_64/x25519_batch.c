/* Four ladders side by side in AVX2, one in each lane. Comments use the names of RFC 7748. */
#include "field_avx2.h"

enum { LADDERS_STACK = 6144 + MB_STACK_MARGIN }; /* as the depths in stack_wipe.h */

/* As in ladder.h, the two points are never swapped. Between steps, all but t and u are carried. */
typedef struct {
    mb_fe4 x1, x2, z2, x3, z3, t, u;
} ladders;

static MB_AVX2 void add_and_double(ladders *l, mb_lanes doubles_other) {
    mb_fe4_add(&l->t, &l->x2, &l->z2);  /* A */
    mb_fe4_sub(&l->z2, &l->x2, &l->z2); /* B */
    mb_fe4_add(&l->x2, &l->x3, &l->z3); /* C */
    mb_fe4_sub(&l->u, &l->x3, &l->z3);  /* D */
    mb_fe4_mul(&l->x3, &l->u, &l->t);   /* DA */
    mb_fe4_mul(&l->z3, &l->x2, &l->z2); /* CB */
    mb_fe4_select(&l->t, &l->x2, doubles_other);
    mb_fe4_select(&l->z2, &l->u, doubles_other);
    mb_fe4_square(&l->t, &l->t);   /* AA */
    mb_fe4_square(&l->z2, &l->z2); /* BB */
    mb_fe4_sub(&l->u, &l->x3, &l->z3);
    mb_fe4_add(&l->x3, &l->x3, &l->z3);
    mb_fe4_square(&l->z3, &l->u);
    mb_fe4_square(&l->x3, &l->x3);
    mb_fe4_sub(&l->u, &l->t, &l->z2); /* E */
    mb_fe4_mul(&l->x2, &l->t, &l->z2);
    mb_fe4_mul_a24_add(&l->z2, &l->u, &l->z2);
    mb_fe4_mul(&l->z3, &l->z3, &l->x1);
    mb_fe4_mul(&l->z2, &l->z2, &l->u);
}

/* One inversion serves every lane, by Montgomery's trick. A point of low order has z = 0, which
 * would spoil the others, so its quotient is written as 0 / 1. */
static void encode_quotients(const mb_x25519_job *jobs, size_t count, const mb_fe4 *numerators,
                             const mb_fe4 *denominators) {
    mb_fe x[MB_LANES];
    mb_fe z[MB_LANES];
    mb_fe product = mb_fe_one;
    for (size_t lane = 0; lane < count; lane++) {
        mb_fe4_get_lane(&x[lane], numerators, lane);
        mb_fe4_get_lane(&z[lane], denominators, lane);
        const unsigned is_zero = mb_fe_is_zero(&z[lane]);
        mb_fe_select(&x[lane], &mb_fe_zero, is_zero);
        mb_fe_select(&z[lane], &mb_fe_one, is_zero);
        mb_fe_mul(&x[lane], &x[lane], &product);
        mb_fe_mul(&product, &product, &z[lane]);
    }
    /* Each x has been multiplied by the z of the lanes before it. */
    mb_fe inverse;
    mb_fe_invert(&inverse, &product);
    for (size_t lane = count; lane-- > 0;) {
        mb_fe_mul(&x[lane], &x[lane], &inverse);
        mb_fe_mul(&inverse, &inverse, &z[lane]);
        mb_fe_encode(jobs[lane].out, &x[lane]);
    }
}

/* Takes one to four jobs. A lane that has none repeats the first. */
static MB_NOINLINE MB_AVX2 void climb(const mb_x25519_job *jobs, size_t count) {
    ladders l;
    mb_lanes scalars[8];
    mb_fe x;
    mb_wipe(&l, sizeof l);
    for (size_t lane = 0; lane < MB_LANES; lane++) {
        const mb_x25519_job *job = &jobs[lane < count ? lane : 0];
        mb_words_from_bytes(x.words, job->scalar);
        for (size_t i = 0; i < 8; i++) {
            scalars[i][lane] = x.words[i];
        }
        mb_words_from_bytes(x.words, job->point);
        mb_fe4_set_lane(&l.x1, lane, &x);
    }
    scalars[0] &= ~(uint64_t)7;
    scalars[7] |= (uint64_t)1 << 30;
    l.x3 = l.x1;
    l.x2.limbs[0] = l.z3.limbs[0] = MB_EVERY_LANE(1);

    mb_lanes previous = MB_EVERY_LANE(0);
    for (unsigned position = 255; position-- > 0;) {
        const mb_lanes bits = (scalars[position / 32] >> (position % 32)) & 1;
        add_and_double(&l, -(bits ^ previous));
        previous = bits;
    }
    encode_quotients(jobs, count, &l.x2, &l.z2); /* since the last bit was 0 */
}

unsigned mb_batch_width(void) {
#if defined(MB_NO_AVX2) || !defined(__OPTIMIZE__) /* unoptimised, it loses to the assembly */
    return 1;
#else
    return __builtin_cpu_supports("avx2") ? MB_LANES : 1;
#endif
}

void mb_x25519_batch(const mb_x25519_job *jobs, size_t count) {
    const size_t width = mb_batch_width();
    for (size_t done = 0; done < count; done += width) {
        const size_t taken = count - done < width ? count - done : width;
        if (taken == 1) { /* which is faster alone */
            mb_x25519(jobs[done].out, jobs[done].scalar, jobs[done].point);
        } else {
            climb(jobs + done, taken);
            MB_WIPE_STACK(LADDERS_STACK);
        }
    }
}
