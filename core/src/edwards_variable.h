/* Addition of points that arrive at run time. */
#ifndef MB_EDWARDS_VARIABLE_H
#define MB_EDWARDS_VARIABLE_H

#include "edwards.h"

typedef struct {
    mb_fe *x, *y, *z;
} mb_projective;

void mb_addend_prepare(mb_addend *out, const mb_point *p);
/* Leaves the coordinates that `p` had in `before`. */
void mb_point_add_prepared(mb_point *p, const mb_addend *q, const mb_projective *before);

#endif
