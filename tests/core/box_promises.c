/* What mirrorball.h promises of boxes, beyond the bytes that vectors fix. */
#include "expect.h"

enum { TEXT = 150, BOX = MB_TAG_BYTES + TEXT, UNTOUCHED = 0xAA };

static const uint8_t secret[MB_KEY_BYTES] = {1, 2, 3}, peer[MB_KEY_BYTES] = {9};
static const uint8_t nonce[MB_BOX_NONCE_BYTES] = {7}, text[TEXT] = "a reading";
static mb_box_key key;
static uint8_t box[BOX], out[2 * BOX];
static size_t length;

static mb_status seal(const uint8_t *plain, size_t size, uint8_t *sealed, size_t capacity,
                      size_t *sealed_length) {
    return mb_box_unsafe_seal_at(&key, nonce, plain, size, sealed, capacity, sealed_length);
}

static void paint(void) {
    memset(out, UNTOUCHED, sizeof out);
    length = UNTOUCHED;
}

static bool is_untouched(void) {
    return length == UNTOUCHED && out[0] == UNTOUCHED && is_same(out, out + 1, sizeof out - 1);
}

/* The buffers are on the heap, where the sanitizer sees a step past either end. */
static void every_length_stays_in_its_buffers(void) {
    for (size_t size = 1; size <= TEXT; size++) {
        uint8_t *plain = calloc(size, 1);
        uint8_t *sealed = malloc(MB_TAG_BYTES + size);
        EXPECT(seal(plain, size, sealed, MB_TAG_BYTES + size, &length) == MB_OK);
        plain[size - 1] = 1;
        EXPECT(mb_box_open(&key, nonce, sealed, length, plain, size, &length) == MB_OK);
        EXPECT(length == size && is_zero(plain, size));
        free(plain);
        free(sealed);
    }
    EXPECT(seal(NULL, 0, out, MB_TAG_BYTES, &length) == MB_OK);
    EXPECT(mb_box_open(&key, nonce, out, length, NULL, 0, &length) == MB_OK && length == 0);
}

static void a_failed_open_writes_nothing(void) {
    paint();
    for (size_t i = 0; i < BOX; i++) {
        box[i] ^= 0x80U;
        EXPECT(mb_box_open(&key, nonce, box, BOX, out, TEXT, &length) == MB_REJECTED);
        box[i] ^= 0x80U;
        EXPECT(mb_box_open(&key, nonce, box, i, out, TEXT, &length) == MB_REJECTED);
    }
    EXPECT(mb_box_open(&key, nonce, NULL, 0, out, TEXT, &length) == MB_REJECTED);
    EXPECT(is_untouched());
}

static void in_place(void) {
    uint8_t *const inside = out + MB_TAG_BYTES;
    memcpy(inside, text, TEXT);
    EXPECT(seal(inside, TEXT, out, BOX, &length) == MB_OK);
    EXPECT(mb_box_open(&key, nonce, out, BOX - 1, inside, TEXT, &length) == MB_REJECTED);
    EXPECT(is_same(out, box, BOX));
    EXPECT(mb_box_open(&key, nonce, out, BOX, inside, TEXT, &length) == MB_OK);
    EXPECT(is_same(inside, text, TEXT));
}

static void bad_buffers_change_nothing(void) {
    paint();
    EXPECT(seal(text, TEXT, out, BOX - 1, &length) == MB_SHORT_BUFFER);
    EXPECT(seal(text, 0, out, MB_TAG_BYTES - 1, &length) == MB_SHORT_BUFFER);
    EXPECT(seal(text, SIZE_MAX, out, BOX, &length) == MB_SHORT_BUFFER);
    EXPECT(mb_box_open(&key, nonce, box, BOX, out, TEXT - 1, &length) == MB_SHORT_BUFFER);
    EXPECT(seal(NULL, TEXT, out, BOX, &length) == MB_BAD_ARGUMENT);
    EXPECT(seal(text, TEXT, NULL, BOX, &length) == MB_BAD_ARGUMENT);
    EXPECT(mb_box_open(&key, nonce, NULL, 1, out, TEXT, &length) == MB_BAD_ARGUMENT);
    EXPECT(mb_box_open(&key, nonce, NULL, BOX, out, TEXT, &length) == MB_BAD_ARGUMENT);
    EXPECT(mb_box_open(&key, nonce, box, BOX, NULL, TEXT, &length) == MB_BAD_ARGUMENT);
    for (size_t shift = 0; shift < BOX; shift++) {
        if (shift != MB_TAG_BYTES) {
            uint8_t *const inside = out + shift;
            EXPECT(seal(inside, TEXT, out, BOX, &length) == MB_BAD_ARGUMENT);
            EXPECT(mb_box_open(&key, nonce, out, BOX, inside, TEXT, &length) == MB_BAD_ARGUMENT);
        }
    }
    EXPECT(is_untouched());
}

static void a_key_that_is_not_ready_does_nothing(void) {
    paint();
    EXPECT(is_zero(&key, sizeof key));
    EXPECT(seal(text, TEXT, out, BOX, &length) == MB_BAD_STATE);
    EXPECT(mb_box_open(&key, nonce, box, BOX, out, TEXT, &length) == MB_BAD_STATE);
    EXPECT(is_untouched());
}

int main(void) {
    static const uint8_t low_order[MB_KEY_BYTES] = {1};
    EXPECT(mb_box_prepare(&key, secret, peer) == MB_OK);
    EXPECT(seal(text, TEXT, box, BOX, &length) == MB_OK && length == BOX);
    every_length_stays_in_its_buffers();
    a_failed_open_writes_nothing();
    in_place();
    bad_buffers_change_nothing();
    EXPECT(mb_box_prepare(&key, secret, low_order) == MB_REJECTED);
    a_key_that_is_not_ready_does_nothing();
    puts("all kept");
    return 0;
}
