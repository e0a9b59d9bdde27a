/* Salsa20/20. It leaves secrets on the stack, for the caller to wipe. */
#ifndef MB_SALSA20_H
#define MB_SALSA20_H

#include "mirrorball.h"

#define MB_SALSA20_BLOCK_BYTES 64

/* XORs whole blocks with the keystream of `matrix`, and advances the counter in its words 8 and 9.
 * `in` and `out` may be the same buffer. */
void mb_salsa20_blocks(uint32_t matrix[16], const uint8_t *in, uint8_t *out, size_t blocks);

#endif
