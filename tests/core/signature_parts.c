/* Batches, streams and the arithmetic beneath Ed25519, for test_signature_parts.py. */
#include "bytes.h"
#include "edwards_base.h"
#include "edwards_public.h"

enum { MOST = SIZE_MAX > 0xFFFF ? 70 : 3 };

struct {
    uint8_t key[MB_KEY_BYTES], signature[MB_SIGNATURE_BYTES], length, text[255];
} signed_texts[MOST];
uint8_t count, status, verdicts[MOST], weights[MOST][32], scalars[2][32], points[2][32];

void run_batch(void) {
    static mb_signed_text batch[MOST];
    for (size_t i = 0; i < count; i++) {
        batch[i].public_key = signed_texts[i].key;
        batch[i].signature = signed_texts[i].signature;
        batch[i].text = signed_texts[i].text;
        batch[i].length = signed_texts[i].length;
    }
    status = (uint8_t)mb_ed25519_verify_batch(batch, count);
    for (size_t i = 0; i < count; i++) {
        verdicts[i] = batch[i].is_valid;
        mb_copy(weights[i], batch[i].terms[1].digits.scalar, 32);
    }
}

/* The first text, 300 times over: more than 16 bits can count. */
void run_stream(void) {
    mb_ed25519_verifier verifier;
    mb_ed25519_verify_start(&verifier, signed_texts[0].key, signed_texts[0].signature);
    for (size_t i = 0; i < 300; i++) {
        mb_ed25519_verify_add(&verifier, signed_texts[0].text, signed_texts[0].length);
    }
    status = (uint8_t)mb_ed25519_verify_finish(&verifier);
}

void run_decode(void) {
    mb_point point;
    status = mb_point_decode(&point, points[0]);
}

static void expect_opposite_of_second_point(mb_point *sum) {
    mb_point opposite;
    status = mb_point_decode(&opposite, points[1]);
    mb_point_add(sum, &opposite);
    status &= mb_point_has_small_order(sum);
}

void run_sum(void) {
    mb_point sum;
    mb_term term = {0};
    mb_point_decode(&sum, points[0]);
    mb_term_set_point(&term, &sum);
    mb_copy(term.digits.scalar, scalars[0], 32);
    mb_point_sum_less_base(&sum, &term, scalars[1]);
    expect_opposite_of_second_point(&sum);
}

void run_base(void) {
    mb_point product;
    mb_point_multiply_base(&product, scalars[0]);
    expect_opposite_of_second_point(&product);
}
