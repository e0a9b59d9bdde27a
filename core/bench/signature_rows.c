/* The Ed25519 rows, as in rows.c. The text is as long as a static key. */
#include "mirrorball.h"

enum { TEXT_BYTES = 32, BATCH = 64, LONG_BATCH = 16384 };

extern uint8_t bench_failed, bench_secret[MB_KEY_BYTES];
mb_ed25519_keypair bench_signer;
uint8_t bench_signer_key[MB_KEY_BYTES], bench_text[TEXT_BYTES], bench_signature[MB_SIGNATURE_BYTES];

void run_ed25519_keygen(void) { mb_ed25519_keypair_from_seed(&bench_signer, bench_secret); }

void run_ed25519_sign(void) {
    bench_failed |= (uint8_t)mb_ed25519_sign(&bench_signer, bench_text, TEXT_BYTES, bench_signature);
}

void run_ed25519_verify(void) {
    bench_failed |=
        (uint8_t)mb_ed25519_verify(bench_signer_key, bench_text, TEXT_BYTES, bench_signature);
}

/* Only a host has the RAM for a batch. Each signature has a key of its own. */
#if SIZE_MAX > 0xFFFF
struct {
    uint8_t key[MB_KEY_BYTES], signature[MB_SIGNATURE_BYTES], text[TEXT_BYTES];
} bench_signed[BATCH];

void run_ed25519_verify_each(void) {
    for (size_t i = 0; i < BATCH; i++) {
        bench_failed |= (uint8_t)mb_ed25519_verify(bench_signed[i].key, bench_signed[i].text,
                                                   TEXT_BYTES, bench_signed[i].signature);
    }
}

/* A longer batch repeats the signatures, which saves it no work. */
static void verify_batch(size_t count) {
    static mb_signed_text batch[LONG_BATCH];
    for (size_t i = 0; i < count; i++) {
        batch[i].public_key = bench_signed[i % BATCH].key;
        batch[i].signature = bench_signed[i % BATCH].signature;
        batch[i].text = bench_signed[i % BATCH].text;
        batch[i].length = TEXT_BYTES;
    }
    bench_failed |= (uint8_t)mb_ed25519_verify_batch(batch, count);
}

void run_ed25519_verify_batch(void) { verify_batch(BATCH); }

void run_ed25519_verify_long_batch(void) { verify_batch(LONG_BATCH); }
#endif
