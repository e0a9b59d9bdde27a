/* NaCl's box: X25519, XSalsa20 and Poly1305, with the bytes of libsodium's crypto_box_easy. */
#include "blank.h"
#include "buffers.h"
#include "bytes.h"
#include "poly1305.h"
#include "salsa20.h"
#include "secrecy.h"
#include "words32.h"

enum { BLOCK_BYTES = MB_SALSA20_BLOCK_BYTES };

/* The keystream's first block is Poly1305's key, and then the stream for the text's start. */
typedef struct {
    uint32_t matrix[16];
    uint8_t block[BLOCK_BYTES];
} stream;

static void start_matrix(uint32_t matrix[16], const uint8_t *key, const uint8_t middle[16]) {
    static const uint8_t diagonal[] = "expand 32-byte k";
    for (size_t i = 0; i < 4; i++) {
        matrix[5 * i] = mb_load_little(diagonal + (4 * i));
        matrix[1 + i] = mb_load_little(key + (4 * i));
        matrix[6 + i] = mb_load_little(middle + (4 * i));
        matrix[11 + i] = mb_load_little(key + 16 + (4 * i));
    }
}

static void next_block(stream *s) {
    mb_wipe(s->block, sizeof s->block);
    mb_salsa20_blocks(s->matrix, s->block, s->block, 1);
}

/* HSalsa20 is eight words of a block, without the matrix that Salsa20 adds to them at its end.
 * `out` may be `key`. */
static MB_NOINLINE void hsalsa20(uint8_t *out, const uint8_t *key, const uint8_t data[16]) {
    static const uint8_t chosen[8] = {0, 5, 10, 15, 6, 7, 8, 9};
    stream s;
    start_matrix(s.matrix, key, data);
    next_block(&s);
    start_matrix(s.matrix, key, data);
    for (size_t i = 0; i < sizeof chosen; i++) {
        const size_t at = chosen[i];
        mb_store_little(out + (4 * i), mb_load_little(s.block + (4 * at)) - s.matrix[at]);
    }
}

static void start_stream(stream *s, const mb_box_key *key, const uint8_t *nonce) {
    uint8_t nonce_and_counter[16] = {0};
    mb_copy(nonce_and_counter, nonce + 16, 8);
    hsalsa20(s->block, key->bytes, nonce);
    start_matrix(s->matrix, s->block, nonce_and_counter);
    next_block(s);
}

static void xor_bytes(uint8_t *out, const uint8_t *a, const uint8_t *b, size_t length) {
    for (size_t i = 0; i < length; i++) {
        out[i] = a[i] ^ b[i];
    }
}

/* Encrypts or decrypts, and uses the stream up. */
static void apply_stream(stream *s, const uint8_t *in, size_t length, uint8_t *out) {
    const size_t head = BLOCK_BYTES - MB_KEY_BYTES;
    xor_bytes(out, in, s->block + MB_KEY_BYTES, length < head ? length : head);
    if (length > head) {
        const size_t tail = (length - head) % BLOCK_BYTES;
        mb_salsa20_blocks(s->matrix, in + head, out + head, (length - head) / BLOCK_BYTES);
        if (tail != 0) {
            next_block(s);
            xor_bytes(out + length - tail, in + length - tail, s->block, tail);
        }
    }
}

static void finish_tag(mb_poly1305 *poly, const uint8_t *ciphertext, size_t length, uint8_t *tag) {
    const size_t tail = length % MB_POLY1305_BLOCK_BYTES;
    mb_poly1305_blocks(poly, ciphertext, length / MB_POLY1305_BLOCK_BYTES);
    if (tail != 0) {
        uint8_t last[MB_POLY1305_BLOCK_BYTES] = {0};
        mb_copy(last, ciphertext + length - tail, tail);
        last[tail] = 1;
        mb_poly1305_block(poly, last, 0);
    }
    mb_poly1305_finish(poly, tag);
}

mb_status mb_box_prepare(mb_box_key *key, const uint8_t secret[MB_KEY_BYTES],
                         const uint8_t public_key[MB_KEY_BYTES]) {
    static const uint8_t zeros[16] = {0};
    if (mb_is_blank(secret, MB_KEY_BYTES)) {
        return MB_BAD_ARGUMENT;
    }
    mb_x25519(key->bytes, secret, public_key);
    unsigned has_low_order = mb_is_zero(key->bytes, sizeof key->bytes);
    MB_DECLASSIFY(has_low_order);
    key->is_ready = has_low_order == 0;
    if (!key->is_ready) {
        return MB_REJECTED;
    }
    hsalsa20(key->bytes, key->bytes, zeros);
    mb_wipe_symmetric_stack();
    return MB_OK;
}

/* `box` has room for a tag and then `length` bytes. */
static bool are_apart_or_in_place(const uint8_t *text, size_t length, const uint8_t *box) {
    return (box != NULL && text == box + MB_TAG_BYTES) ||
           mb_are_apart(text, length, box, MB_TAG_BYTES + length);
}

static MB_NOINLINE void seal(const mb_box_key *key, const uint8_t *nonce, const uint8_t *text,
                             size_t length, uint8_t *box) {
    stream s;
    mb_poly1305 poly;
    start_stream(&s, key, nonce);
    mb_poly1305_start(&poly, s.block);
    apply_stream(&s, text, length, box + MB_TAG_BYTES);
    finish_tag(&poly, box + MB_TAG_BYTES, length, box);
}

mb_status mb_box_unsafe_seal_at(const mb_box_key *key, const uint8_t nonce[MB_BOX_NONCE_BYTES],
                                const uint8_t *text, size_t length, uint8_t *box, size_t capacity,
                                size_t *box_length) {
    if (!key->is_ready) {
        return MB_BAD_STATE;
    }
    if (capacity < MB_TAG_BYTES || capacity - MB_TAG_BYTES < length) {
        return MB_SHORT_BUFFER;
    }
    if (!are_apart_or_in_place(text, length, box)) {
        return MB_BAD_ARGUMENT;
    }
    seal(key, nonce, text, length, box);
    mb_wipe_symmetric_stack();
    *box_length = MB_TAG_BYTES + length;
    return MB_OK;
}

mb_status mb_box_seal(const mb_box_key *key, mb_random_fn random, void *context,
                      uint8_t nonce[MB_BOX_NONCE_BYTES], const uint8_t *text, size_t length,
                      uint8_t *box, size_t capacity, size_t *box_length) {
    uint8_t drawn[MB_BOX_NONCE_BYTES];
    mb_status status = MB_NO_RANDOMNESS;
    if (mb_draw(random, context, drawn, sizeof drawn)) {
        status = mb_box_unsafe_seal_at(key, drawn, text, length, box, capacity, box_length);
    }
    if (status == MB_OK) {
        mb_copy(nonce, drawn, sizeof drawn);
    }
    mb_wipe(drawn, sizeof drawn);
    return status;
}

static MB_NOINLINE bool unseal(const mb_box_key *key, const uint8_t *nonce, const uint8_t *box,
                               size_t length, uint8_t *text) {
    stream s;
    mb_poly1305 poly;
    uint8_t tag[MB_TAG_BYTES];
    start_stream(&s, key, nonce);
    mb_poly1305_start(&poly, s.block);
    finish_tag(&poly, box + MB_TAG_BYTES, length, tag);
    unsigned is_right = mb_are_equal(tag, box, sizeof tag);
    MB_DECLASSIFY(is_right);
    if (is_right == 0) {
        return false;
    }
    apply_stream(&s, box + MB_TAG_BYTES, length, text);
    return true;
}

mb_status mb_box_open(const mb_box_key *key, const uint8_t nonce[MB_BOX_NONCE_BYTES],
                      const uint8_t *box, size_t length, uint8_t *text, size_t capacity,
                      size_t *text_length) {
    if (!key->is_ready) {
        return MB_BAD_STATE;
    }
    if (length < MB_TAG_BYTES) {
        return mb_is_buffer(box, length) ? MB_REJECTED : MB_BAD_ARGUMENT;
    }
    const size_t carried = length - MB_TAG_BYTES;
    if (capacity < carried) {
        return MB_SHORT_BUFFER;
    }
    if (!are_apart_or_in_place(text, carried, box)) {
        return MB_BAD_ARGUMENT;
    }
    const bool is_authentic = unseal(key, nonce, box, carried, text);
    mb_wipe_symmetric_stack();
    if (!is_authentic) {
        return MB_REJECTED;
    }
    *text_length = carried;
    return MB_OK;
}
