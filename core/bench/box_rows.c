/* The rows for a box and its parts, each on 1,024 bytes in place. rows.c says how rows are run. */
#include "poly1305.h"
#include "salsa20.h"

enum { TEXT_BYTES = 1024 };

extern uint8_t bench_secret[MB_KEY_BYTES], bench_point[MB_KEY_BYTES], bench_result[MB_KEY_BYTES];
extern uint8_t bench_1024[TEXT_BYTES + MB_TAG_BYTES], bench_failed;
uint8_t bench_nonce[MB_BOX_NONCE_BYTES];
uint32_t bench_matrix[16];
static mb_box_key key;

void run_salsa20(void) {
    mb_salsa20_blocks(bench_matrix, bench_1024, bench_1024, TEXT_BYTES / MB_SALSA20_BLOCK_BYTES);
}

void run_poly1305(void) {
    mb_poly1305 poly;
    mb_poly1305_start(&poly, bench_secret);
    mb_poly1305_blocks(&poly, bench_1024, TEXT_BYTES / MB_POLY1305_BLOCK_BYTES);
    mb_poly1305_finish(&poly, bench_result);
}

void run_box(void) {
    size_t length = 0;
    bench_failed |= (uint8_t)mb_box_prepare(&key, bench_secret, bench_point);
    bench_failed |= (uint8_t)mb_box_unsafe_seal_at(&key, bench_nonce, bench_1024 + MB_TAG_BYTES,
                                                   TEXT_BYTES, bench_1024,
                                                   sizeof bench_1024, &length);
}

void run_box_open(void) {
    size_t length = 0;
    bench_failed |= (uint8_t)mb_box_prepare(&key, bench_secret, bench_point);
    bench_failed |= (uint8_t)mb_box_open(&key, bench_nonce, bench_1024, sizeof bench_1024,
                                         bench_1024 + MB_TAG_BYTES, TEXT_BYTES, &length);
}
