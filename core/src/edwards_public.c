#include "edwards_public.h"
#include "bytes.h"
#include "ed25519_constants.h"
#include "edwards_variable.h"
#include "field_sqrt.h"

static void negate(mb_point *p) { mb_fe_sub(&p->e, &mb_fe_zero, &p->e); }

/* The points with x y = 0 have order 1, 2 or 4. Those with x^2 + y^2 = 0 double to y = 0, and so
 * have order 8. */
bool mb_point_has_small_order(const mb_point *p) {
    mb_fe x;
    mb_fe y;
    mb_fe product;
    mb_fe_mul(&x, &p->e, &p->f);
    mb_fe_mul(&y, &p->h, &p->g);
    mb_fe_mul(&product, &x, &y);
    mb_fe_square(&x, &x);
    mb_fe_square(&y, &y);
    mb_fe_add(&x, &x, &y);
    mb_fe_mul(&product, &product, &x);
    return mb_fe_is_zero(&product) != 0;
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

/* The last entry holds twice the point, until its own turn comes. */
void mb_term_set_point(mb_term *term, mb_point *p) {
    mb_addend *const multiples = term->odd_multiples;
    mb_addend_prepare(&multiples[0], p);
    mb_point_double(p);
    mb_addend_prepare(&multiples[3], p);
    for (size_t i = 1; i < 4; i++) {
        mb_point_add_addend(p, &multiples[i == 1 ? 0 : 3]);
        mb_addend_prepare(&multiples[i], p);
    }
}

/* A window of w bits needs 2^(w - 2) odd multiples, and one addition for every w + 1 bits. */
enum { TERM_WINDOW = 4, BASE_WINDOW = 5, TOP_POSITION = 253 };

/* The byte's worth of bits from `top` down, with zeros below bit 0. */
static unsigned bits_from(const mb_digits *digits, unsigned top) {
    const unsigned high = digits->scalar[top / 8];
    const unsigned low = top < 8 ? 0 : digits->scalar[(top / 8) - 1];
    return ((((high << 8) | low) >> 1) >> (top % 8)) & 0xFFU;
}

/* A scalar is twice itself less itself, so it has the digits bit(i - 1) - bit(i). From the highest
 * that is not 0, a window of them sums to at most 2^(window - 1), and its odd part is taken. */
static void next_digit(mb_digits *digits, int window) {
    for (int top = digits->unread; top >= 0; top--) {
        const unsigned bits = bits_from(digits, (unsigned)top);
        if (((bits ^ (bits << 1)) & 0x80U) != 0) {
            const unsigned is_negative = bits >> 7;
            const unsigned leading = (bits ^ (0U - is_negative)) & 0xFFU;
            const unsigned size = ((leading >> (7 - window)) + 1) / 2;
            const int zeros = (size % 2 == 0) + (size % 4 == 0) + (size % 8 == 0) + (size == 16);
            digits->is_negative = is_negative != 0;
            digits->index = (uint8_t)((size >> zeros) / 2);
            digits->unread = top - window;
            digits->position = top - window + 1 + zeros;
            return;
        }
    }
    digits->position = -1;
}

static void first_digit(mb_digits *digits, int window) {
    digits->unread = TOP_POSITION;
    next_digit(digits, window);
}

/* To subtract, the sum is negated, and stays so until the next addition. */
static void add_multiple(mb_point *sum, bool *is_negated, const mb_addend *multiple,
                         bool subtracts) {
    if (subtracts != *is_negated) {
        negate(sum);
        *is_negated = subtracts;
    }
    mb_point_add_addend(sum, multiple);
}

/* A term waits in the list for its next digit's position, so that few are looked at in vain. */
enum { LISTS = 16 };

static void put_to_wait(mb_term *lists[LISTS], mb_term *term) {
    if (term->digits.position >= 0) {
        mb_term **const list = &lists[(unsigned)term->digits.position % LISTS];
        term->next = *list;
        *list = term;
    }
}

/* Straus's method: all the terms share one run of doublings. */
void mb_point_sum_less_base(mb_point *out, mb_term *terms, const uint8_t scalar[32]) {
    mb_digits base;
    mb_copy(base.scalar, scalar, sizeof base.scalar);
    first_digit(&base, BASE_WINDOW);
    mb_term *lists[LISTS] = {NULL};
    for (mb_term *term = terms; term != NULL; term = terms) {
        terms = term->next;
        first_digit(&term->digits, TERM_WINDOW);
        put_to_wait(lists, term);
    }
    out->e = mb_fe_zero;
    out->f = out->g = out->h = mb_fe_one;
    bool is_negated = false;
    for (int position = TOP_POSITION; position >= 0; position--) {
        mb_point_double(out);
        if (base.position == position) {
            add_multiple(out, &is_negated, &mb_base_odd_multiples[base.index], !base.is_negative);
            next_digit(&base, BASE_WINDOW);
        }
        terms = lists[(unsigned)position % LISTS];
        lists[(unsigned)position % LISTS] = NULL;
        for (mb_term *term = terms; term != NULL; term = terms) {
            mb_digits *const digits = &term->digits;
            terms = term->next;
            if (digits->position == position) {
                add_multiple(out, &is_negated, &term->odd_multiples[digits->index],
                             digits->is_negative);
                next_digit(digits, TERM_WINDOW);
            }
            put_to_wait(lists, term);
        }
    }
    if (is_negated) {
        negate(out);
    }
}
