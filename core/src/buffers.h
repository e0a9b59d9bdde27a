/* The checks that every public function makes of its buffers. */
#ifndef MB_BUFFERS_H
#define MB_BUFFERS_H

#include "mirrorball.h"

static inline bool mb_is_buffer(const void *bytes, size_t length) {
    return bytes != NULL || length == 0;
}

/* Both are buffers, and they share no byte. */
bool mb_are_apart(const void *in, size_t in_length, const void *out, size_t out_length);

/* The same, or else they start at the same byte. */
static inline bool mb_are_apart_or_in_place(const void *in, size_t in_length, const void *out,
                                            size_t out_length) {
    return (in == out && in != NULL) || mb_are_apart(in, in_length, out, out_length);
}

#endif
