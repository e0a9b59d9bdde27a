/* Verifies many signatures by one equation: 8 times the sum of z (k A - S B + R) is 0.
 *
 * Each weight z has 128 bits, and comes from a hash of all its signatures, so a forger cannot choose
 * errors that cancel. The 8 removes every part of small order, just as for one signature. */
#include "buffers.h"
#include "bytes.h"
#include "ed25519.h"
#include "edwards_public.h"
#include "scalar.h"
#include "sha512.h"

/* An equation visits its signatures' terms in no order, so they must fit the processor's cache. With
 * this many, the doublings that they share already cost next to nothing. */
enum { MOST_IN_AN_EQUATION = 256 };
enum { KEY_TERM, R_TERM };
enum { WEIGHT_BYTES = 16, WEIGHTS_IN_A_HASH = MB_SHA512_BYTES / WEIGHT_BYTES };

static bool set_point(mb_term *term, const uint8_t encoding[32]) {
    mb_point point;
    if (!mb_point_decode(&point, encoding)) {
        return false;
    }
    mb_term_set_point(term, &point);
    return true;
}

/* Makes every check but the equation, and leaves k as the key's scalar. */
static bool prepare(const mb_signed_text *item, mb_term terms[2], mb_sha512 *transcript) {
    if (!mb_ed25519_is_reduced(item->signature) ||
        !set_point(&terms[KEY_TERM], item->public_key) ||
        !set_point(&terms[R_TERM], item->signature)) {
        return false;
    }
    uint8_t *const k = terms[KEY_TERM].digits.scalar;
    mb_ed25519_challenge(k, item->signature, item->public_key, item->text, item->length);
    mb_sha512_add(transcript, item->public_key, MB_KEY_BYTES);
    mb_sha512_add(transcript, item->signature, MB_SIGNATURE_BYTES);
    mb_sha512_add(transcript, k, 32);
    return true;
}

/* Each four weights are the hash of the four before. */
static void take_weight(uint8_t z[32], uint8_t weights[MB_SHA512_BYTES], size_t index) {
    if (index % WEIGHTS_IN_A_HASH == 0) {
        mb_sha512 hash;
        mb_sha512_start(&hash);
        mb_sha512_add(&hash, weights, MB_SHA512_BYTES);
        mb_sha512_finish(&hash, weights);
    }
    mb_wipe(z, 32);
    mb_copy(z, weights + (index % WEIGHTS_IN_A_HASH * WEIGHT_BYTES), WEIGHT_BYTES);
}

/* For those that are valid so far. */
static bool equation_holds(const mb_signed_text *batch, size_t count, mb_signed_text *room,
                           uint8_t weights[MB_SHA512_BYTES]) {
    uint8_t sum_of_s[32] = {0};
    mb_term *terms = NULL;
    size_t taken = 0;
    for (size_t i = 0; i < count; i++) {
        if (!batch[i].is_valid) {
            continue;
        }
        mb_term *const key = &room[i].terms[KEY_TERM];
        mb_term *const r = &room[i].terms[R_TERM];
        uint8_t *const z = r->digits.scalar;
        uint8_t weighted_s[32];
        take_weight(z, weights, taken++);
        mb_scalar_mul(key->digits.scalar, key->digits.scalar, z);
        mb_scalar_mul(weighted_s, mb_ed25519_s(batch[i].signature), z);
        mb_scalar_add(sum_of_s, sum_of_s, weighted_s);
        r->next = terms;
        key->next = r;
        terms = key;
    }
    mb_point sum;
    mb_point_sum_less_base(&sum, terms, sum_of_s);
    return mb_point_has_small_order(&sum);
}

/* It works in the terms of `room`. */
static bool verify_together(mb_signed_text *batch, size_t count, mb_signed_text *room) {
    mb_sha512 transcript;
    mb_sha512_start(&transcript);
    for (size_t i = 0; i < count; i++) {
        batch[i].is_valid = prepare(&batch[i], room[i].terms, &transcript);
    }
    uint8_t weights[MB_SHA512_BYTES];
    mb_sha512_finish(&transcript, weights);
    const bool holds = equation_holds(batch, count, room, weights);

    bool are_valid = true;
    for (size_t i = 0; i < count; i++) {
        mb_signed_text *const item = &batch[i];
        if (item->is_valid && !holds) {
            item->is_valid = mb_ed25519_verify(item->public_key, item->text, item->length,
                                               item->signature) == MB_OK;
        }
        are_valid = are_valid && item->is_valid;
    }
    return are_valid;
}

mb_status mb_ed25519_verify_batch(mb_signed_text *batch, size_t count) {
    if (!mb_is_buffer(batch, count)) {
        return MB_BAD_ARGUMENT;
    }
    for (size_t i = 0; i < count; i++) {
        if (!mb_is_buffer(batch[i].text, batch[i].length)) {
            return MB_BAD_ARGUMENT;
        }
    }
    mb_status status = MB_OK;
    for (size_t done = 0; done < count; done += MOST_IN_AN_EQUATION) {
        const size_t taken = count - done < MOST_IN_AN_EQUATION ? count - done : MOST_IN_AN_EQUATION;
        /* Every part works in the first one's terms, which so stay in the cache. */
        status = verify_together(batch + done, taken, batch) ? status : MB_REJECTED;
    }
    return status;
}
