#include "buffers.h"

bool mb_are_apart(const void *in, size_t in_length, const void *out, size_t out_length) {
    if (!mb_is_buffer(in, in_length) || !mb_is_buffer(out, out_length)) {
        return false;
    }
    /* A difference that would be negative wraps around, and is then large. */
    const uintptr_t distance = (uintptr_t)out - (uintptr_t)in;
    return in_length == 0 || out_length == 0 ||
           (distance >= in_length && 0 - distance >= out_length);
}
