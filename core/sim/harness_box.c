/* Requests for a box and its parts. */
#include "harness_parts.h"
#include "salsa20.h"
#include "words32.h"

static mb_status run_box(bool seals) {
    mb_box_key key;
    const uint8_t *secret = next_field().bytes;
    const mb_status status = mb_box_prepare(&key, secret, next_field().bytes);
    if (status != MB_OK) {
        return status;
    }
    const uint8_t *nonce = next_field().bytes;
    const field in = next_field();
    return (seals ? mb_box_unsafe_seal_at : mb_box_open)(
        &key, nonce, in.bytes, in.length, HARNESS_OUTPUT, HARNESS_CAPACITY, &output_length);
}

mb_status serve_box(void) { return run_box(true); }

mb_status serve_box_open(void) { return run_box(false); }

/* The matrix, then whole blocks, which are taken in two calls: the last block has its own. */
mb_status serve_salsa20(void) {
    uint32_t matrix[16];
    const uint8_t *words = next_field().bytes;
    for (size_t i = 0; i < 16; i++) {
        matrix[i] = mb_load_little(words + (4 * i));
    }
    const field in = next_field();
    const size_t last = in.length - MB_SALSA20_BLOCK_BYTES;
    mb_salsa20_blocks(matrix, in.bytes, HARNESS_OUTPUT, last / MB_SALSA20_BLOCK_BYTES);
    mb_salsa20_blocks(matrix, in.bytes + last, HARNESS_OUTPUT + last, 1);
    output_length = in.length;
    return MB_OK;
}
