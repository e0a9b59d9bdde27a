/* Arithmetic on points and scalars that are public. Its time and its addresses depend on them. */
#ifndef MB_EDWARDS_PUBLIC_H
#define MB_EDWARDS_PUBLIC_H

#include "edwards.h"

/* RFC 8032's encoding. False unless it is canonical, and of a point whose order is not small. */
bool mb_point_decode(mb_point *out, const uint8_t bytes[32]);

/* Whether eight times the point is the identity. */
bool mb_point_has_small_order(const mb_point *p);

/* Fills the term's odd multiples, and spoils the point. */
void mb_term_set_point(mb_term *term, mb_point *p);

/* The sum of the list of terms, less `scalar` times the base point. Every scalar must be below the
 * order. It spoils the list. */
void mb_point_sum_less_base(mb_point *out, mb_term *terms, const uint8_t scalar[32]);

#endif
