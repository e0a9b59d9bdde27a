/* Four elements of the field at once, one in each 64-bit lane of AVX2. Tested, and not proved.
 *
 * Limb i has the weight 2^ceil(25.5 i), so an even limb has 26 bits and an odd one 25. An element is
 * *carried* if no limb is over its size by more than 2^18, and *loose* if none is over 3.01 times
 * its size. Outputs may alias inputs. */
#ifndef MB_FIELD_AVX2_H
#define MB_FIELD_AVX2_H

#include "field.h"
#include "secrecy.h"

#define MB_AVX2 __attribute__((target("avx2")))

enum { MB_LANES = 4, MB_FE4_LIMBS = 10 };

typedef uint64_t mb_lanes __attribute__((vector_size(32)));
typedef int mb_half_lanes __attribute__((vector_size(32)));
typedef char mb_lane_bytes __attribute__((vector_size(32)));

typedef struct {
    mb_lanes limbs[MB_FE4_LIMBS];
} mb_fe4;

/* The product of each lane's low 32 bits. */
#define MB_MULTIPLY_LANES(a, b)                                                                    \
    ((mb_lanes)__builtin_ia32_pmuludq256((mb_half_lanes)(a), (mb_half_lanes)(b)))
#define MB_EVERY_LANE(value) ((mb_lanes){value, value, value, value})
/* Hides a value from the optimiser, which would otherwise regroup a product's sums and spill them,
 * or turn a mask into a branch. */
#define MB_SETTLE(lanes) __asm__("" : "+x"(lanes))
/* NOLINTNEXTLINE(bugprone-macro-parentheses): it declares `i` */
#define MB_EACH_LIMB(i) MB_UNROLLED for (unsigned i = 0; (i) < MB_FE4_LIMBS; (i)++)

static inline unsigned mb_fe4_bits(unsigned limb) { return 26 - (limb % 2); }

static inline uint64_t mb_fe4_mask(unsigned limb) { return ((uint64_t)1 << mb_fe4_bits(limb)) - 1; }

/* Takes the low 255 bits. The lane is then carried. */
static inline void mb_fe4_set_lane(mb_fe4 *out, size_t lane, const mb_fe *a) {
    for (unsigned i = 0, bit = 0; i < MB_FE4_LIMBS; bit += mb_fe4_bits(i++)) {
        const uint64_t above = bit < 224 ? a->words[(bit / 32) + 1] : 0;
        out->limbs[i][lane] = ((a->words[bit / 32] | (above << 32)) >> (bit % 32)) & mb_fe4_mask(i);
    }
}

/* `a` is carried, and so below 2^256. */
static inline void mb_fe4_get_lane(mb_fe *out, const mb_fe4 *a, size_t lane) {
    uint64_t sum = 0;
    for (unsigned word = 0, i = 0, bit = 0; word < 8; word++, sum >>= 32) {
        for (; i < MB_FE4_LIMBS && bit / 32 == word; bit += mb_fe4_bits(i++)) {
            sum += a->limbs[i][lane] << (bit % 32); /* each is below 2^58 */
        }
        out->words[word] = (uint32_t)sum;
    }
}

/* Of carried elements, and gives a loose one. */
static inline MB_AVX2 void mb_fe4_add(mb_fe4 *out, const mb_fe4 *a, const mb_fe4 *b) {
    MB_EACH_LIMB(i) { out->limbs[i] = a->limbs[i] + b->limbs[i]; }
}

/* The same. Each limb of 2 p is larger than a carried one. */
static inline MB_AVX2 void mb_fe4_sub(mb_fe4 *out, const mb_fe4 *a, const mb_fe4 *b) {
    MB_EACH_LIMB(i) {
        const uint64_t of_p = mb_fe4_mask(i) - (i == 0 ? 18 : 0);
        out->limbs[i] = a->limbs[i] + (2 * of_p) - b->limbs[i];
    }
}

/* Copies `a` in the lanes where `mask` is all ones, and not where it is zero. */
static inline MB_AVX2 void mb_fe4_select(mb_fe4 *out, const mb_fe4 *a, mb_lanes mask) {
    MB_SETTLE(mask);
    MB_EACH_LIMB(i) {
        out->limbs[i] = (mb_lanes)__builtin_ia32_pblendvb256(
            (mb_lane_bytes)out->limbs[i], (mb_lane_bytes)a->limbs[i], (mb_lane_bytes)mask);
    }
}

/* The sums are below 2^63. Two chains of carries run side by side, from limbs 0 and 5. The last
 * carry of each is below (19 * 2^38 + 2^26) / 2^26 < 2^18, or 2^38 / 2^25. */
static inline __attribute__((always_inline)) MB_AVX2 void mb_fe4_carry(mb_fe4 *out,
                                                                       mb_lanes *sums) {
    MB_UNROLLED for (unsigned step = 0; step < 12; step++) {
        const unsigned i = ((step / 2) + (5 * (step % 2))) % MB_FE4_LIMBS;
        const mb_lanes carry = sums[i] >> mb_fe4_bits(i);
        sums[i] &= mb_fe4_mask(i);
        if (i == MB_FE4_LIMBS - 1) {
            mb_lanes thrice = carry + carry + carry;
            MB_SETTLE(thrice);
            sums[0] += thrice + (carry << 4); /* 2^255 = 19 */
        } else {
            sums[i + 1] += carry;
        }
    }
    MB_EACH_LIMB(i) { out->limbs[i] = sums[i]; }
}

/* Of loose elements, and gives a carried one, as the next two do.
 *
 * A product of two odd limbs counts twice, and one that passes 2^255 counts 19 times. A factor stays
 * below 19 * 3.01 * 2^26 < 2^32. The largest sum is the first, below 125 (3.01 * 2^26)^2 < 2^63. */
static MB_NOINLINE MB_AVX2 void mb_fe4_mul(mb_fe4 *out, const mb_fe4 *a, const mb_fe4 *b) {
    mb_lanes wrapped[MB_FE4_LIMBS];
    mb_lanes sums[MB_FE4_LIMBS];
    mb_lanes nineteen = MB_EVERY_LANE(19);
    MB_SETTLE(nineteen);
    MB_EACH_LIMB(i) {
        wrapped[i] = MB_MULTIPLY_LANES(b->limbs[i], nineteen);
        sums[i] = MB_EVERY_LANE(0);
    }
    MB_EACH_LIMB(i) {
        /* Each row reads the other factor from memory, and the sums keep the registers. */
        const mb_lanes *of_b[2] = {b->limbs, wrapped};
        __asm__("" : "+r"(of_b[0]), "+r"(of_b[1]) : "m"(wrapped), "r"(i));
        const mb_lanes of_a[2] = {a->limbs[i], a->limbs[i] + a->limbs[i]};
        MB_EACH_LIMB(j) {
            mb_lanes *const sum = &sums[(i + j) % MB_FE4_LIMBS];
            *sum += MB_MULTIPLY_LANES(of_a[i & j & 1], of_b[i + j >= MB_FE4_LIMBS][j]);
            MB_SETTLE(*sum);
        }
    }
    mb_fe4_carry(out, sums);
}

/* The same sums, but that a product of two different limbs is made once and doubled. */
static MB_NOINLINE MB_AVX2 void mb_fe4_square(mb_fe4 *out, const mb_fe4 *a) {
    mb_lanes wrapped[MB_FE4_LIMBS];
    mb_lanes sums[MB_FE4_LIMBS];
    mb_lanes nineteen = MB_EVERY_LANE(19);
    MB_SETTLE(nineteen);
    MB_EACH_LIMB(i) {
        if (2 * i >= MB_FE4_LIMBS) {
            wrapped[i] = MB_MULTIPLY_LANES(a->limbs[i], nineteen);
        }
        sums[i] = MB_EVERY_LANE(0);
    }
    MB_EACH_LIMB(i) {
        const mb_lanes *higher[2] = {a->limbs, wrapped};
        __asm__("" : "+r"(higher[0]), "+r"(higher[1]) : "m"(wrapped), "r"(i));
        const mb_lanes twice = a->limbs[i] + a->limbs[i];
        const mb_lanes lower[3] = {a->limbs[i], twice, twice + twice};
        MB_EACH_LIMB(j) {
            if (j >= i) {
                mb_lanes *const sum = &sums[(i + j) % MB_FE4_LIMBS];
                const unsigned doublings = (i & j & 1) + (i != j);
                *sum += MB_MULTIPLY_LANES(lower[doublings], higher[i + j >= MB_FE4_LIMBS][j]);
                MB_SETTLE(*sum);
            }
        }
    }
    mb_fe4_carry(out, sums);
}

/* out = 121666 a + b */
static inline MB_AVX2 void mb_fe4_mul_a24_add(mb_fe4 *out, const mb_fe4 *a, const mb_fe4 *b) {
    mb_lanes sums[MB_FE4_LIMBS];
    MB_EACH_LIMB(i) {
        sums[i] = MB_MULTIPLY_LANES(a->limbs[i], MB_EVERY_LANE(121666)) + b->limbs[i];
    }
    mb_fe4_carry(out, sums);
}

#endif
