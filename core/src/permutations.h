/* A state is an array of 32-bit words. Byte i of the state is bits 8(i mod 4) and up of word
 * i / 4, whatever the machine's byte order. */
#ifndef MB_PERMUTATIONS_H
#define MB_PERMUTATIONS_H

#include <stdint.h>

void mb_keccak_f1600(uint32_t *words); /* 50 words */
void mb_xoodoo(uint32_t *words);       /* 12 words */

/* Where byte `index` of the state lies in memory. Compilers fold the probe away. */
static inline uint8_t *mb_state_byte(uint32_t *words, unsigned index) {
    const uint32_t probe = 0x03020100;
    return (uint8_t *)words + (index ^ *(const uint8_t *)&probe);
}

#endif
