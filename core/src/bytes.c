#include "bytes.h"

void mb_copy(void *to, const void *from, size_t length) {
    uint8_t *out = to;
    const uint8_t *in = from;
    for (size_t i = 0; i < length; i++) {
        out[i] = in[i];
    }
}

void mb_wipe(void *memory, size_t length) {
    volatile uint8_t *out = memory;
    for (size_t i = 0; i < length; i++) {
        out[i] = 0;
    }
}
