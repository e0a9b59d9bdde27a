/* The core needs no C library, so it has its own byte helpers. */
#ifndef MB_BYTES_H
#define MB_BYTES_H

#include "limbs.h"

void mb_copy(void *to, const void *from, size_t length);

/* These take the same time whatever the bytes are, and return 0 or 1. */
unsigned mb_is_zero(const void *bytes, size_t length);
unsigned mb_are_equal(const uint8_t *a, const uint8_t *b, size_t length);

#endif
