/* The core needs no C library, so it has its own byte helpers. */
#ifndef MB_BYTES_H
#define MB_BYTES_H

#include "mirrorball.h"

void mb_copy(void *to, const void *from, size_t length);

#endif
