/* src/poly1305_blocks.c, but a long run is taken in pairs by NEON. */
#include "poly1305.h"

#if MB_LIMB_BITS != 32
#error "poly1305_pairs.S needs 32-bit limbs"
#endif

enum { FEWEST_BLOCKS = 4 }; /* for fewer, finding r^2 costs more than it saves */

void mb_poly1305_pairs(mb_poly1305 *poly, const uint8_t *data, size_t pairs);

void mb_poly1305_blocks(mb_poly1305 *poly, const uint8_t *data, size_t blocks) {
    size_t done = 0;
    if (blocks >= FEWEST_BLOCKS) {
        mb_poly1305_pairs(poly, data, blocks / 2);
        done = blocks - (blocks % 2);
    }
    for (; done < blocks; done++) {
        mb_poly1305_block(poly, data + (done * MB_POLY1305_BLOCK_BYTES), 1);
    }
}
