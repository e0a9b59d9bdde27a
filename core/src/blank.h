/* Secrets that nobody chose: memory that was never written, or a random source that has died. */
#ifndef MB_BLANK_H
#define MB_BLANK_H

#include "mirrorball.h"

/* Whether the bytes, of which there is at least one, are all 0x00 or all 0xFF. */
bool mb_is_blank(const uint8_t *secret, size_t length);

static inline bool mb_draw(mb_random_fn random, void *context, uint8_t *out, size_t length) {
    return random(context, out, length) && !mb_is_blank(out, length);
}

#endif
