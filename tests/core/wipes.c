/* One function for each call that handles a secret. Every buffer is static, so whatever is on the
 * stack afterwards was left there by the core. wipes.py runs them in this order. */
#include "bytes.h"
#include "constants.h"
#include "permutations.h"

uint8_t secret[64], failed;
uint32_t state[50];
static uint8_t message[96], text[64];
static size_t length, text_length;
static mb_keypair pair;
static mb_pinned_key pinned;
static mb_generator generator;
static mb_handshake handshakes[2];
static mb_channel channels[2];
static mb_jka_keypair statics[2];
static mb_jka parties[2];
static const mb_cipher cipher = {secret, 32, NULL, 0};

static void expect(mb_status status, mb_status wanted) { failed |= status != wanted; }
static void ok(mb_status status) { expect(status, MB_OK); }

static bool draw(void *context, uint8_t *out, size_t count) {
    (void)context;
    secret[0] += 8;
    mb_copy(out, secret, count);
    return true;
}

void step_keccak(void) {
    mb_copy(state, secret, sizeof secret);
    mb_keccak_f1600(state);
}
void step_xoodoo(void) { mb_xoodoo(state); }
void step_keypair(void) { ok(mb_keypair_generate(&pair, draw, NULL)); }
void step_x25519(void) { mb_x25519(text, secret, pair.public_key); }
void step_x25519_pinned(void) {
    mb_copy(&pinned.table, &mb_base_table, sizeof pinned.table);
    mb_x25519_pinned(text, secret, &pinned);
}

static mb_box_key box_key;
static const uint8_t box_nonce[MB_BOX_NONCE_BYTES];
static uint8_t box[MB_TAG_BYTES + 360];
static mb_status open_box(size_t size) {
    return mb_box_open(&box_key, box_nonce, box, size, box + MB_TAG_BYTES, 360, &text_length);
}
void step_box_prepare(void) { ok(mb_box_prepare(&box_key, secret, pair.public_key)); }
void step_box_seal(void) {
    ok(mb_box_unsafe_seal_at(&box_key, box_nonce, box + MB_TAG_BYTES, 360, box, sizeof box,
                             &length));
}
void step_forged_box_open(void) { expect(open_box(sizeof box - 1), MB_REJECTED); }
void step_box_open(void) { ok(open_box(sizeof box)); }

void step_seed(void) { ok(mb_generator_seed(&generator, &mb_dialect_spec, secret, 32)); }
void step_random(void) { failed |= !mb_generator_random(&generator, text, 32); }

static void init(mb_role role) {
    static mb_config config = {
        .pattern = MB_PATTERN_NNpsk2, .random = draw, .psks = secret + 32, .psk_count = 1};
    config.dialect = &mb_dialect_spec;
    config.role = role;
    ok(mb_handshake_init(&handshakes[role], &config));
}
static void write_from(mb_role role) {
    ok(mb_handshake_write(&handshakes[role], NULL, 0, message, sizeof message, &length));
}
static void read_at(mb_role role) {
    ok(mb_handshake_read(&handshakes[role], message, length, text, sizeof text, &text_length));
}
void step_init(void) {
    init(MB_INITIATOR);
    init(MB_RESPONDER);
}
void step_first_write(void) { write_from(MB_INITIATOR); }
void step_first_read(void) { read_at(MB_RESPONDER); }
void step_second_write(void) { write_from(MB_RESPONDER); }
void step_second_read(void) { read_at(MB_INITIATOR); }
void step_handshake_hash(void) { ok(mb_handshake_hash(&handshakes[0], text)); }
void step_split(void) {
    ok(mb_handshake_split(&handshakes[0], MB_DATAGRAM, &channels[0]));
    ok(mb_handshake_split(&handshakes[1], MB_DATAGRAM, &channels[1]));
}

static mb_status open_at(uint64_t nonce) {
    return mb_channel_open_at(&channels[1], nonce, message, length, text, 32, &text_length);
}
void step_seal_at(void) { ok(mb_channel_seal_at(&channels[0], 5, secret, 32, message, 48, &length)); }
void step_open_at(void) { ok(open_at(5)); }
void step_forged_open_at(void) { expect(open_at(6), MB_REJECTED); }
void step_rekey(void) { ok(mb_channel_rekey(&channels[0], MB_INITIATOR)); }

void step_hash(void) { ok(mb_hash(secret, 32, text, 32)); }
void step_derive_keys(void) { ok(mb_derive_keys(secret, 32, text, 32)); }
void step_protect(void) { ok(mb_protect_integrity(secret, 32, text, 8, message, 24, &length)); }
void step_verify(void) { ok(mb_verify_integrity(secret, 32, message, 24, text, 8, &length)); }
void step_forged_verify(void) {
    expect(mb_verify_integrity(secret, 32, message, 23, text, 8, &length), MB_REJECTED);
}
static bool fixed_nonce(void *context, uint8_t *out, size_t count) {
    (void)context;
    mb_copy(out, &mb_base_table, count);
    return true;
}
void step_encrypt(void) { ok(mb_encrypt(&cipher, fixed_nonce, NULL, text, 8, message, 48, &length)); }
void step_decrypt(void) { ok(mb_decrypt(&cipher, message, 48, text, 8, &length)); }
void step_forged_decrypt(void) {
    expect(mb_decrypt(&cipher, message, 47, text, 8, &length), MB_REJECTED);
}

static void prepare(mb_role role) {
    static mb_jka_config config = {.variant = MB_JKA_P06, .random = draw};
    config.role = role;
    config.static_key = &statics[role];
    config.remote_static = statics[1 - role].public_key;
    ok(mb_jka_prepare(&parties[role], &config));
}
void step_jka_keypair(void) {
    ok(mb_jka_keypair_generate(&statics[0], draw, NULL));
    ok(mb_jka_keypair_generate(&statics[1], draw, NULL));
}
void step_jka_prepare(void) {
    prepare(MB_INITIATOR);
    prepare(MB_RESPONDER);
    ok(mb_jka_open(&parties[0], message));
    ok(mb_jka_reply(&parties[1], message, text));
}
void step_jka_finish(void) {
    ok(mb_jka_finish(&parties[0], text, secret, 8, message, 56, &length, &channels[0], text + 32));
}
void step_jka_accept(void) {
    ok(mb_jka_accept(&parties[1], message, 56, text, 8, &length, &channels[1], text + 32));
}
void step_seal(void) { ok(mb_channel_seal(&channels[0], secret, 32, message, 48, &length)); }
void step_open(void) { ok(mb_channel_open(&channels[1], message, 48, text, 32, &length)); }
void step_forged_open(void) {
    expect(mb_channel_open(&channels[1], message, 48, text, 32, &length), MB_REJECTED);
}
