/* The promises that mirrorball.h makes of JKA, the toolbox and the generator. */
#include "expect.h"

static const uint8_t hello[] = "hello";
static uint8_t entropy, opening[32], reply[32], message[128], payload[128], keys[2][32];
static size_t message_length, payload_length;
static mb_jka_keypair statics[2];
static mb_jka parties[2];
static mb_channel channels[2];

static mb_jka_config jka_config(mb_jka_variant variant, mb_role role) {
    const mb_jka_config config = {variant,  role,           counting_bytes,
                                  &entropy, &statics[role], statics[1 - role].public_key};
    return config;
}

static void exchange_ephemerals(mb_jka_variant variant) {
    for (int role = 0; role < 2; role++) {
        entropy = (uint8_t)(1 + role);
        EXPECT(mb_jka_keypair_generate(&statics[role], counting_bytes, &entropy) == MB_OK);
    }
    for (int role = 0; role < 2; role++) {
        const mb_jka_config config = jka_config(variant, (mb_role)role);
        EXPECT(mb_jka_prepare(&parties[role], &config) == MB_OK);
    }
    EXPECT(mb_jka_reply(&parties[0], opening, reply) == MB_BAD_STATE);
    EXPECT(mb_jka_open(&parties[0], opening) == MB_OK);
    EXPECT(mb_jka_reply(&parties[1], opening, reply) == MB_OK);
}

static mb_status finish(size_t capacity) {
    return mb_jka_finish(&parties[0], reply, hello, sizeof hello, message, capacity,
                         &message_length, &channels[0], keys[0]);
}

static mb_status accept_into(size_t capacity) {
    return mb_jka_accept(&parties[1], message, message_length, payload, capacity, &payload_length,
                         &channels[1], keys[1]);
}

static void a_pre_handshake_serves_one_run(mb_jka_variant variant) {
    exchange_ephemerals(variant);
    EXPECT(mb_jka_open(&parties[0], opening) == MB_BAD_STATE);
    EXPECT(mb_jka_reply(&parties[1], opening, reply) == MB_BAD_STATE);
    EXPECT(finish(48 + sizeof hello - 1) == MB_SHORT_BUFFER && finish(48 + sizeof hello) == MB_OK);
    EXPECT(accept_into(sizeof hello - 1) == MB_SHORT_BUFFER && accept_into(sizeof hello) == MB_OK);
    EXPECT(memcmp(payload, hello, sizeof hello) == 0 && memcmp(keys[0], keys[1], 32) == 0);
    EXPECT(is_zero(parties, sizeof parties));
    EXPECT(finish(128) == MB_BAD_STATE && accept_into(128) == MB_BAD_STATE);
}

static void a_forged_first_payload_releases_nothing(void) {
    exchange_ephemerals(MB_JKA_P04);
    EXPECT(finish(128) == MB_OK);
    message[message_length - 1] ^= 1U;
    memset(keys, 0, sizeof keys);
    EXPECT(accept_into(128) == MB_REJECTED);
    EXPECT(is_zero(payload, sizeof hello) && is_zero(keys, sizeof keys));
    EXPECT(is_zero(&channels[1], sizeof channels[1]) && is_zero(parties, sizeof parties));
}

static void a_refused_pre_handshake_changes_nothing(void) {
    static const uint8_t identity[32], negative[32] = {1};
    mb_jka_config config = jka_config(MB_JKA_P06, MB_INITIATOR);
    entropy = 0;
    EXPECT(mb_jka_prepare(&parties[0], &config) == MB_NO_RANDOMNESS);
    config.remote_static = identity;
    EXPECT(mb_jka_prepare(&parties[0], &config) == MB_BAD_ARGUMENT);
    config.remote_static = negative;
    EXPECT(mb_jka_prepare(&parties[0], &config) == MB_BAD_ARGUMENT);
    memset(&config, 0, sizeof config);
    EXPECT(mb_jka_prepare(&parties[0], &config) == MB_BAD_ARGUMENT);
    EXPECT(is_zero(parties, sizeof parties));
}

static void the_toolbox_checks_sizes_and_releases_no_forgery(void) {
    keys[0][0] = 1;
    const mb_cipher cipher = {keys[0], 16, NULL, 0};
    const mb_cipher weak = {keys[0], 15, NULL, 0};
    size_t *length = &message_length;
    EXPECT(mb_hash(hello, 1, payload, 31) == MB_BAD_ARGUMENT);
    EXPECT(mb_derive_keys(keys[0], 15, payload, 32) == MB_BAD_ARGUMENT);
    EXPECT(mb_encrypt(&weak, counting_bytes, &entropy, hello, 5, message, 45, length) ==
           MB_BAD_ARGUMENT);
    EXPECT(mb_encrypt(&cipher, counting_bytes, &entropy, hello, 5, message, 45, length) ==
           MB_NO_RANDOMNESS);
    entropy = 1;
    EXPECT(mb_encrypt(&cipher, counting_bytes, &entropy, hello, SIZE_MAX, message, 45, length) ==
           MB_SHORT_BUFFER);
    EXPECT(mb_encrypt(&cipher, counting_bytes, &entropy, hello, 5, message, 45, length) == MB_OK);
    EXPECT(mb_decrypt(&cipher, message, 45, payload, 4, length) == MB_SHORT_BUFFER);
    message[44] ^= 1U;
    EXPECT(mb_decrypt(&cipher, message, 45, payload, 5, length) == MB_REJECTED &&
           is_zero(payload, 5));
    EXPECT(mb_protect_integrity(keys[0], 16, hello, 5, message, 20, length) == MB_SHORT_BUFFER);
    EXPECT(mb_protect_integrity(keys[0], 16, hello, 5, message, 21, length) == MB_OK);
    EXPECT(mb_verify_integrity(keys[0], 17, message, 21, payload, 5, length) == MB_REJECTED);
    EXPECT(is_zero(payload, 5));
}

static void an_unseeded_generator_fails(void) {
    static mb_generator generator;
    EXPECT(mb_generator_seed(&generator, &mb_dialect_spec, message, 31) == MB_BAD_ARGUMENT);
    EXPECT(!mb_generator_random(&generator, payload, 1));
    EXPECT(mb_generator_seed(&generator, &mb_dialect_spec, message, 32) == MB_OK);
    EXPECT(mb_generator_random(&generator, payload, 1));
    mb_wipe(&generator, sizeof generator);
    EXPECT(!mb_generator_random(&generator, payload, 1));
}

int main(void) {
    a_pre_handshake_serves_one_run(MB_JKA_P04);
    a_pre_handshake_serves_one_run(MB_JKA_P06);
    a_forged_first_payload_releases_nothing();
    a_refused_pre_handshake_changes_nothing();
    the_toolbox_checks_sizes_and_releases_no_forgery();
    an_unseeded_generator_fails();
    return puts("all kept") < 0;
}
