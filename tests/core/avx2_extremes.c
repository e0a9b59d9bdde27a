/* The AVX2 field against the scalar one, with limbs at the bounds that field_avx2.h allows. A ladder
 * on any test's keys stays far from them. */
#include "../../core/arch/x86_64/field_avx2.h"
#include "expect.h"

static uint64_t seed = 1;

static uint64_t limit(unsigned limb, bool is_loose) {
    const uint64_t size = mb_fe4_mask(limb) + 1;
    return is_loose ? size * 301 / 100 : size + (1U << 18);
}

/* In lane 0 every limb is at its limit. */
static void choose(mb_fe4 *out, bool is_loose) {
    for (unsigned i = 0; i < MB_FE4_LIMBS * MB_LANES; i++) {
        seed = (seed * 6364136223846793005U) + 1;
        const uint64_t most = limit(i / MB_LANES, is_loose);
        const uint64_t choices[4] = {most, 0, mb_fe4_mask(i / MB_LANES), (seed >> 20) % most};
        out->limbs[i / MB_LANES][i % MB_LANES] = choices[i % MB_LANES == 0 ? 0 : seed >> 62];
    }
}

/* By Horner's rule, and so apart from mb_fe4_get_lane. It also checks the bounds. */
static mb_fe value_of(const mb_fe4 *a, size_t lane, bool is_loose) {
    mb_fe sum = mb_fe_zero;
    for (unsigned i = MB_FE4_LIMBS; i-- > 0;) {
        const mb_fe base = {{1U << mb_fe4_bits(i)}};
        const mb_fe limb = {{(uint32_t)a->limbs[i][lane]}};
        EXPECT(a->limbs[i][lane] <= limit(i, is_loose));
        mb_fe_mul(&sum, &sum, &base);
        mb_fe_add(&sum, &sum, &limb);
    }
    return sum;
}

static void expect_equal(mb_fe a, mb_fe b) {
    mb_fe_sub(&a, &a, &b);
    EXPECT(mb_fe_is_zero(&a) == 1);
}

static MB_AVX2 void check(void (*vector)(mb_fe4 *, const mb_fe4 *, const mb_fe4 *),
                          void (*scalar)(mb_fe *, const mb_fe *, const mb_fe *), bool takes_loose) {
    mb_fe4 a;
    mb_fe4 b;
    mb_fe4 result;
    choose(&a, takes_loose);
    choose(&b, takes_loose);
    vector(&result, &a, &b);
    for (size_t lane = 0; lane < MB_LANES; lane++) {
        mb_fe expected = value_of(&a, lane, takes_loose);
        mb_fe other = value_of(&b, lane, takes_loose);
        scalar(&expected, &expected, &other);
        expect_equal(value_of(&result, lane, !takes_loose), expected);
        mb_fe4_get_lane(&other, takes_loose ? &result : &a, lane);
        expect_equal(value_of(takes_loose ? &result : &a, lane, false), other);
    }
}

static MB_AVX2 void vector_square(mb_fe4 *out, const mb_fe4 *a, const mb_fe4 *unused) {
    (void)unused;
    mb_fe4_square(out, a);
}

static void scalar_square(mb_fe *out, const mb_fe *a, const mb_fe *unused) {
    (void)unused;
    mb_fe_square(out, a);
}

int main(void) {
    for (unsigned round = 0; round < 2000; round++) {
        check(mb_fe4_add, mb_fe_add, false);
        check(mb_fe4_sub, mb_fe_sub, false);
        check(mb_fe4_mul, mb_fe_mul, true);
        check(vector_square, scalar_square, true);
        check(mb_fe4_mul_a24_add, mb_fe_mul_a24_add, true);
    }
    puts("all kept");
    return 0;
}
