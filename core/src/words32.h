/* 32-bit words, as the hashes and stream ciphers use them. */
#ifndef MB_WORDS32_H
#define MB_WORDS32_H

#include <stdint.h>

/* A macro, so that the distance is a constant at every optimisation level. */
#define MB_ROTATE_LEFT(word, distance) (((word) << (distance)) | ((word) >> (32 - (distance))))
#define MB_ROTATE_RIGHT(word, distance) MB_ROTATE_LEFT(word, 32 - (distance))

static inline uint32_t mb_load_little(const uint8_t *bytes) {
    return bytes[0] | ((uint32_t)bytes[1] << 8) | ((uint32_t)bytes[2] << 16) |
           ((uint32_t)bytes[3] << 24);
}

static inline void mb_store_little(uint8_t *bytes, uint32_t word) {
    for (unsigned i = 0; i < 4; i++, word >>= 8) {
        bytes[i] = (uint8_t)word;
    }
}

static inline uint32_t mb_load_big(const uint8_t *bytes) {
    return bytes[3] | ((uint32_t)bytes[2] << 8) | ((uint32_t)bytes[1] << 16) |
           ((uint32_t)bytes[0] << 24);
}

static inline void mb_store_big(uint8_t *bytes, uint32_t word) {
    for (unsigned i = 4; i-- > 0; word >>= 8) {
        bytes[i] = (uint8_t)word;
    }
}

#endif
