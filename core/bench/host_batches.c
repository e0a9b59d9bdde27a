/* The rows for a gateway's batches, which only the host runs. rows.c says how rows are run. */
#include "bytes.h"

/* A longer batch is no faster, and a busy machine would interrupt most calls. */
enum { BATCH = 16, MESSAGE_BYTES = MB_KEY_BYTES + MB_TAG_BYTES };

extern uint8_t bench_failed;
extern mb_keypair bench_static;
extern int (*bench_peer)(uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t);
uint8_t bench_secrets[BATCH][MB_KEY_BYTES], bench_points[BATCH][MB_KEY_BYTES];
uint8_t bench_results[BATCH][MB_KEY_BYTES];
uint8_t bench_requests[BATCH][MESSAGE_BYTES], bench_responses[BATCH][MESSAGE_BYTES];

void run_x25519_batch(void) {
    mb_x25519_job jobs[BATCH];
    for (size_t i = 0; i < BATCH; i++) {
        jobs[i] = (mb_x25519_job){bench_results[i], bench_secrets[i], bench_points[i]};
    }
    mb_x25519_batch(jobs, BATCH);
}

void run_peer_on_each_point(void) {
    for (size_t i = 0; i < BATCH; i++) {
        bench_failed |= bench_peer((uintptr_t)bench_results[i], (uintptr_t)bench_secrets[i],
                                   (uintptr_t)bench_points[i], 0, 0, 0) != 0;
    }
}

static bool given_bytes(void *context, uint8_t *out, size_t length) {
    mb_copy(out, context, length);
    return true;
}

/* run_nk_server, for a batch of clients. */
void run_nk_server_batch(void) {
    static mb_handshake handshakes[BATCH];
    static mb_channel channels[BATCH];
    mb_handshake_job reads[BATCH];
    mb_handshake_job writes[BATCH];
    for (size_t i = 0; i < BATCH; i++) {
        const mb_config config = {.pattern = MB_PATTERN_NK,
                                  .dialect = &mb_dialect_spec,
                                  .role = MB_RESPONDER,
                                  .random = given_bytes,
                                  .random_context = bench_secrets[i],
                                  .static_key = &bench_static};
        bench_failed |= (uint8_t)mb_handshake_init(&handshakes[i], &config);
        reads[i] = (mb_handshake_job){
            .handshake = &handshakes[i], .in = bench_requests[i], .length = MESSAGE_BYTES};
        writes[i] = (mb_handshake_job){
            .handshake = &handshakes[i], .out = bench_responses[i], .capacity = MESSAGE_BYTES};
    }
    mb_handshake_read_batch(reads, BATCH);
    mb_handshake_write_batch(writes, BATCH);
    for (size_t i = 0; i < BATCH; i++) {
        bench_failed |= (uint8_t)(reads[i].status | writes[i].status);
        bench_failed |= (uint8_t)mb_handshake_split(&handshakes[i], MB_ORDERED, &channels[i]);
    }
}
