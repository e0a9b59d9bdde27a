/* What the C tests share. */
#ifndef EXPECT_H
#define EXPECT_H

#include "mirrorball.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPECT(condition) expect(condition, __LINE__)

static inline void expect(bool condition, int line) {
    if (!condition) {
        (void)fprintf(stderr, "line %d\n", line);
        abort();
    }
}

/* `context` is the next byte to hand out, and 0 stands for a failed source. */
static inline bool counting_bytes(void *context, uint8_t *out, size_t length) {
    uint8_t *next = context;
    for (size_t i = 0; *next != 0 && i < length; i++) {
        out[i] = (*next)++;
    }
    return *next != 0;
}

static inline bool is_same(const void *a, const void *b, size_t length) {
    return memcmp(a, b, length) == 0;
}

static inline bool is_zero(const void *memory, size_t length) {
    const uint8_t *bytes = memory;
    return bytes[0] == 0 && memcmp(bytes, bytes + 1, length - 1) == 0;
}

#endif
