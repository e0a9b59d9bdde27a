/* Multiples of the base point, for signatures. A target may spend flash on making this fast,
 * without adding to what X25519 links. */
#ifndef MB_EDWARDS_BASE_H
#define MB_EDWARDS_BASE_H

#include "edwards.h"

/* The scalar must be below 2^255, and may be secret. */
void mb_point_multiply_base(mb_point *out, const uint8_t scalar[32]);

#endif
