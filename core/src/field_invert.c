/* Inversion by Bernstein and Yang's division steps, with delta starting at 1/2. For inputs below
 * 2^256, 590 such steps are proved to reach g = 0 (Wuille, "safegcd-bounds").
 *
 * f = d a and g = e a (mod p) throughout. At the end f is 1 or -1, so f d is the inverse. */
#include "field.h"
#include "secrecy.h"

#if !MB_INVERTS_BY_POWER

#if MB_LIMB_BITS == 64
typedef uint64_t word;
#define STEPS 30 /* few enough that both entries of a matrix's row share a word */
#else
typedef uint32_t word;
#define STEPS 14
#endif

#define BITS (STEPS * (1 + (MB_LIMB_BITS > 16))) /* in a digit, and steps in a batch */
#define SURPLUS (MB_LIMB_BITS - BITS)
#define DIGIT_MASK (((mb_limb)1 << BITS) - 1U)
#define BATCHES ((590 + BITS - 1) / BITS)
/* Each batch adds less than p to |d| and |e|, so they stay below 64 p < 2^261. */
#define DIGITS ((262 + BITS - 1) / BITS)
#define TOP (DIGITS - 1)
#define TOP_SHIFT (255 - (TOP * BITS))               /* where bit 255 is in the top digit */
#define INVERSE_OF_19 ((mb_limb)0x86BCA1AF286BCA1BU) /* modulo 2^64 */

/* The top digit is signed, and the others are below 2^BITS. */
typedef struct {
    mb_signed_limb digits[DIGITS];
} number;

/* (f, g) becomes (u f + v g, q f + r g) / 2^BITS. In each row the magnitudes sum to at most 2^BITS.
 */
typedef struct {
    mb_signed_limb u, v, q, r;
} matrix;

#ifdef __GNUC__
#define HIDE_VALUE(variable) __asm__("" : "+r"(variable))
#else
#define HIDE_VALUE(variable) (variable) = *(volatile word *)&(variable)
#endif

/* The low words of f and g, and zeta = -(delta + 1/2). */
typedef struct {
    word f, g, zeta;
} progress;

/* If g is odd, f is added to it, or subtracted if delta > 0; in that case the old g becomes f. */
static MB_NOINLINE void take_steps(matrix *out, progress *state) {
    const int top = (8 * sizeof(word)) - 1;
    const int half = 4 * sizeof(word);
    word f = state->f;
    word g = state->g;
    word zeta = state->zeta;
    word f_row = 1;
    word g_row = (word)1 << half;
    MB_UNROLLED for (int i = 0; i < STEPS; i++) {
#if MB_LIMB_BITS == 64
        word is_odd = 0U - (g & 1U);
        word is_negative = (word)((mb_signed_limb)zeta >> top);
        HIDE_VALUE(is_odd);
        HIDE_VALUE(is_negative);
        const word swaps = is_negative & is_odd;
        const word old_g = g;
        const word old_g_row = g_row;
        g = (g - swaps) + ((f ^ is_negative) & is_odd);
        g_row = (g_row - swaps) + ((f_row ^ is_negative) & is_odd);
        zeta = (zeta ^ swaps) - 1U;
        f ^= (f ^ old_g) & swaps;
        f_row = (f_row ^ ((f_row ^ old_g_row) & swaps)) << 1;
#else /* where a multiplication takes one cycle, it is cheaper than masks */
        word is_odd = g & 1U;
        word sign = (word)((mb_signed_limb)zeta >> top) | 1U;
        HIDE_VALUE(is_odd);
        HIDE_VALUE(sign);
        const word factor = sign * is_odd;
        word swaps = (word)((mb_signed_limb)factor >> top);
        HIDE_VALUE(swaps);
        g += f * factor;
        g_row += f_row * factor;
        zeta = (zeta ^ swaps) - 1U;
        f -= g * swaps;
        f_row = (f_row - (g_row * swaps)) << 1;
#endif
        g >>= 1;
    }
    state->f = f;
    state->g = g;
    state->zeta = zeta;
    const word rounding = (word)1 << (half - 1);
    out->u = (mb_signed_limb)(f_row << half) >> half;
    out->v = (mb_signed_limb)(f_row + rounding) >> half;
    out->q = (mb_signed_limb)(g_row << half) >> half;
    out->r = (mb_signed_limb)(g_row + rounding) >> half;
}

static void take_batch(matrix *out, progress *state) {
    take_steps(out, state);
    if (BITS != STEPS) {
        const matrix a = *out;
        matrix b;
        take_steps(&b, state);
        out->u = (b.u * a.u) + (b.v * a.q);
        out->v = (b.u * a.v) + (b.v * a.r);
        out->q = (b.q * a.u) + (b.r * a.q);
        out->r = (b.q * a.v) + (b.r * a.r);
    }
}

/* Returns the multiple of p = 2^255 - 19 that clears the low digit, or 0 if that is clear. */
static mb_signed_limb clearing_multiple(mb_signed_wide sum) {
    return (mb_signed_limb)(((word)sum * INVERSE_OF_19) & DIGIT_MASK);
}

/* Applies the matrix, dividing modulo p. For f and g the division is exact. */
static void apply(const matrix *m, number *x, number *y) {
    const mb_signed_wide u = m->u;
    const mb_signed_wide v = m->v;
    const mb_signed_wide q = m->q;
    const mb_signed_wide r = m->r;
    mb_signed_wide x_sum = (u * x->digits[0]) + (v * y->digits[0]);
    mb_signed_wide y_sum = (q * x->digits[0]) + (r * y->digits[0]);
    const mb_signed_wide x_multiple = clearing_multiple(x_sum);
    const mb_signed_wide y_multiple = clearing_multiple(y_sum);
    x_sum = (x_sum - (19 * x_multiple)) >> BITS;
    y_sum = (y_sum - (19 * y_multiple)) >> BITS;
    for (size_t i = 1; i < DIGITS; i++) {
        x_sum += (u * x->digits[i]) + (v * y->digits[i]);
        y_sum += (q * x->digits[i]) + (r * y->digits[i]);
        x->digits[i - 1] = (mb_signed_limb)((mb_limb)x_sum & DIGIT_MASK);
        y->digits[i - 1] = (mb_signed_limb)((mb_limb)y_sum & DIGIT_MASK);
        x_sum >>= BITS;
        y_sum >>= BITS;
    }
    const mb_signed_wide x_low = x->digits[TOP - 1] + (x_multiple << TOP_SHIFT);
    const mb_signed_wide y_low = y->digits[TOP - 1] + (y_multiple << TOP_SHIFT);
    x->digits[TOP - 1] = (mb_signed_limb)((mb_limb)x_low & DIGIT_MASK);
    y->digits[TOP - 1] = (mb_signed_limb)((mb_limb)y_low & DIGIT_MASK);
    x->digits[TOP] = (mb_signed_limb)(x_sum + (x_low >> BITS));
    y->digits[TOP] = (mb_signed_limb)(y_sum + (y_low >> BITS));
}

static void split(number *out, const mb_fe *a) {
    mb_wide pending = 0;
    unsigned bits = 0;
    for (size_t i = 0, next = 0; i < DIGITS; i++, bits -= BITS) {
        if (bits < BITS) {
            pending |= next < MB_LIMBS ? (mb_wide)mb_limb_at(a->words, next++) << bits : 0;
            bits += MB_LIMB_BITS;
        }
        out->digits[i] = (mb_signed_limb)((mb_limb)pending & DIGIT_MASK);
        pending >>= BITS;
    }
}

/* `a` is the low 255 bits plus top * 2^255, with -64 <= top < 64. */
static void join(mb_fe *out, const number *a) {
    mb_limb limbs[MB_LIMBS];
    /* `shift` is a multiple of SURPLUS below BITS, so two digits hold the whole limb. */
    for (unsigned i = 0, first = 0, shift = 0; i < MB_LIMBS; i++, first++, shift += SURPLUS) {
        if (shift == BITS) {
            shift = 0;
            first++;
        }
        limbs[i] = (mb_limb)(((word)a->digits[first] >> shift) |
                             ((word)a->digits[first + 1] << (BITS - shift)));
    }
    limbs[MB_LIMBS - 1] &= (mb_limb)-1 >> 1;
    mb_store_limbs(out->words, limbs);
    static const mb_fe offset = {{19 * 64}};
    const mb_fe folded = {{(uint32_t)(19 * (64 + (a->digits[TOP] >> TOP_SHIFT)))}};
    mb_fe_add(out, out, &folded);
    mb_fe_sub(out, out, &offset);
}

void mb_fe_invert(mb_fe *out, const mb_fe *a) {
    number f;
    number g;
    number d = {{0}};
    number e = {{1}};
    *out = *a;
    mb_fe_reduce(out);
    split(&g, out);
    for (size_t i = 0; i < TOP; i++) {
        f.digits[i] = (mb_signed_limb)(DIGIT_MASK - (i == 0 ? 18U : 0U));
    }
    f.digits[TOP] = (1 << TOP_SHIFT) - 1;

    progress state = {0, 0, (word)-1};
    for (int batch = 0; batch < BATCHES; batch++) {
        matrix m;
        state.f = (word)f.digits[0];
        state.g = (word)g.digits[0];
        take_batch(&m, &state);
        apply(&m, &f, &g);
        apply(&m, &d, &e);
    }
    join(out, &d);
    mb_fe_negate_if(out, (unsigned)((word)f.digits[TOP] >> ((8 * sizeof(word)) - 1)));
}

#endif
