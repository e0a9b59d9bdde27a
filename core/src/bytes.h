/* The core needs no C library, so it has its own byte helpers. */
#ifndef MB_BYTES_H
#define MB_BYTES_H

#include "mirrorball.h"

/* Where a word can be loaded from any address, and a state's bytes lie in order. */
#if defined(__GNUC__) && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ &&                              \
    (defined(__ARM_FEATURE_UNALIGNED) || defined(__x86_64__))
#define MB_HAS_LOOSE_WORD
typedef size_t __attribute__((aligned(1), may_alias)) mb_loose_word;
#endif

void mb_copy(void *to, const void *from, size_t length);

/* These take the same time whatever the bytes are, and return 0 or 1. */
unsigned mb_is_zero(const void *bytes, size_t length);
unsigned mb_are_equal(const uint8_t *a, const uint8_t *b, size_t length);

#endif
