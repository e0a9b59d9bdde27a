#include "edwards_public.h"
#include "bytes.h"
#include "ed25519_constants.h"
#include "edwards_variable.h"
#include "field_sqrt.h"

static void negate(mb_point *p) { mb_fe_sub(&p->e, &mb_fe_zero, &p->e); }

/* Four times such a point has order 1 or 2, and those are the two points with x = 0. */
bool mb_point_has_small_order(const mb_point *p) {
    mb_point multiple = *p;
    mb_point_double(&multiple);
    mb_point_double(&multiple);
    return mb_fe_is_zero(&multiple.e) != 0;
}

/* x^2 = u / v, with u = y^2 - 1 and v = d y^2 + 1. So x = u / sqrt(u v). */
bool mb_point_decode(mb_point *out, const uint8_t bytes[32]) {
    mb_fe *const u = &out->f;
    mb_fe *const v = &out->g;
    mb_fe_decode(&out->h, bytes);
    *u = out->h;
    mb_fe_reduce(u);
    if (!mb_are_equal((const uint8_t *)u, (const uint8_t *)&out->h, sizeof *u)) {
        return false;
    }
    mb_fe_square(u, u);
    mb_fe_mul(v, u, &mb_d);
    mb_fe_add(v, v, &mb_fe_one);
    mb_fe_sub(u, u, &mb_fe_one);
    mb_fe_mul(v, v, u);
    if (!mb_fe_inverse_sqrt(&out->e, v)) {
        return false;
    }
    mb_fe_mul(&out->e, &out->e, u);
    if (mb_fe_is_negative(&out->e) != mb_bit_at(bytes, 255)) {
        negate(out);
    }
    out->f = out->g = mb_fe_one;
    return !mb_point_has_small_order(out);
}

static void add(mb_point *p, const mb_addend *q) {
    mb_fe x;
    mb_fe y;
    mb_fe z;
    const mb_projective unused = {&x, &y, &z};
    mb_point_add_prepared(p, q, &unused);
}

/* The last entry holds twice the point, until its own turn comes. */
void mb_term_set_point(mb_term *term, mb_point *p) {
    mb_addend *const multiples = term->odd_multiples;
    mb_addend_prepare(&multiples[0], p);
    mb_point_double(p);
    mb_addend_prepare(&multiples[3], p);
    for (size_t i = 1; i < 4; i++) {
        add(p, &multiples[i == 1 ? 0 : 3]);
        mb_addend_prepare(&multiples[i], p);
    }
}

/* A window of w bits needs 2^(w - 2) odd multiples, and one addition for every w + 1 bits. */
enum { TERM_WINDOW = 4, BASE_WINDOW = 5, TOP_POSITION = 253 };

static int bit_at(const mb_digits *digits, int position) {
    return position < 0 ? 0 : (int)mb_bit_at(digits->scalar, (unsigned)position);
}

/* A scalar is twice itself less itself, so it has the digits bit(i - 1) - bit(i). From the highest
 * that is not 0, a window of them sums to at most 2^(window - 1), and its odd part is taken. */
static void next_digit(mb_digits *digits, int window) {
    int top = digits->unread;
    const int sign = bit_at(digits, top);
    while (top >= 0 && bit_at(digits, top - 1) == sign) {
        top--;
    }
    digits->position = top;
    if (top < 0) {
        return;
    }
    int digit = -sign;
    for (int i = 1; i < window; i++) {
        digit = (2 * digit) + bit_at(digits, --digits->position);
    }
    digits->unread = digits->position - 1;
    for (digit += bit_at(digits, digits->unread); digit % 2 == 0; digit /= 2) {
        digits->position++;
    }
    digits->digit = digit;
}

static void first_digit(mb_digits *digits, int window) {
    digits->unread = TOP_POSITION;
    next_digit(digits, window);
}

/* To subtract, the sum is negated, and stays so until the next addition. */
static void add_multiple(mb_point *sum, bool *is_negated, const mb_addend *odd_multiples,
                         int digit) {
    if ((digit < 0) != *is_negated) {
        negate(sum);
        *is_negated = digit < 0;
    }
    add(sum, &odd_multiples[(unsigned)(digit < 0 ? -digit : digit) / 2]);
}

/* Straus's method: all the terms share one run of doublings. */
void mb_point_sum_less_base(mb_point *out, mb_term *terms, const uint8_t scalar[32]) {
    mb_digits base;
    mb_copy(base.scalar, scalar, sizeof base.scalar);
    first_digit(&base, BASE_WINDOW);
    for (mb_term *term = terms; term != NULL; term = term->next) {
        first_digit(&term->digits, TERM_WINDOW);
    }
    out->e = mb_fe_zero;
    out->f = out->g = out->h = mb_fe_one;
    bool is_negated = false;
    for (int position = TOP_POSITION; position >= 0; position--) {
        mb_point_double(out);
        if (base.position == position) {
            add_multiple(out, &is_negated, mb_base_odd_multiples, -base.digit);
            next_digit(&base, BASE_WINDOW);
        }
        for (mb_term *term = terms; term != NULL; term = term->next) {
            if (term->digits.position == position) {
                add_multiple(out, &is_negated, term->odd_multiples, term->digits.digit);
                next_digit(&term->digits, TERM_WINDOW);
            }
        }
    }
    if (is_negated) {
        negate(out);
    }
}
