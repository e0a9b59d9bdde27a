/* Valgrind takes each secret to be undefined, and so reports any branch or address that depends on
 * one. Only what is sent is made defined again. */
#include "constants.h"
#include "expect.h"

#include <valgrind/memcheck.h>

static mb_generator generator;
static uint8_t secret[200], message[400], payload[400];
static size_t length;
static mb_channel channels[2];

static void publish(const void *bytes, size_t size) {
    (void)VALGRIND_MAKE_MEM_DEFINED(bytes, size);
}

static void use_channels(void) {
    EXPECT(mb_channel_seal(&channels[0], secret, sizeof secret, message, 400, &length) == MB_OK);
    publish(message, length);
    EXPECT(mb_channel_open(&channels[1], message, length, payload, 400, &length) == MB_OK);
    EXPECT(mb_channel_rekey(&channels[1], MB_INITIATOR) == MB_OK);
    EXPECT(mb_channel_open(&channels[1], message, 50, payload, 400, &length) == MB_REJECTED);
}

static void run_disco(const mb_dialect *dialect, mb_mode mode) {
    mb_keypair keys[2];
    mb_handshake sides[2];
    for (int role = 0; role < 2; role++) {
        EXPECT(mb_keypair_generate(&keys[role], mb_generator_random, &generator) == MB_OK);
        const mb_config config = {.pattern = MB_PATTERN_XXpsk3,
                                  .dialect = dialect,
                                  .role = (mb_role)role,
                                  .random = mb_generator_random,
                                  .random_context = &generator,
                                  .static_key = &keys[role],
                                  .psks = secret,
                                  .psk_count = 1,
                                  .allow_cleartext = true};
        EXPECT(mb_handshake_init(&sides[role], &config) == MB_OK);
    }
    for (int i = 0; i < 3; i++) {
        EXPECT(mb_handshake_write(&sides[i % 2], secret, 9, message, 400, &length) == MB_OK);
        publish(message, length);
        EXPECT(mb_handshake_read(&sides[1 - (i % 2)], message, length, payload, 400, &length) ==
               MB_OK);
    }
    for (int role = 0; role < 2; role++) {
        EXPECT(mb_handshake_hash(&sides[role], payload) == MB_OK);
        EXPECT(mb_handshake_split(&sides[role], mode, &channels[role]) == MB_OK);
    }
    use_channels();
}

static void run_jka(mb_jka_variant variant) {
    mb_jka_keypair keys[2];
    mb_jka sides[2];
    uint8_t reply[32];
    for (int role = 0; role < 2; role++) {
        EXPECT(mb_jka_keypair_generate(&keys[role], mb_generator_random, &generator) == MB_OK);
        publish(keys[role].public_key, 32);
    }
    for (int role = 0; role < 2; role++) {
        const mb_jka_config config = {variant,    (mb_role)role, mb_generator_random,
                                      &generator, &keys[role],   keys[1 - role].public_key};
        EXPECT(mb_jka_prepare(&sides[role], &config) == MB_OK);
    }
    EXPECT(mb_jka_open(&sides[0], message) == MB_OK);
    publish(message, 32);
    EXPECT(mb_jka_reply(&sides[1], message, reply) == MB_OK);
    publish(reply, 32);
    EXPECT(mb_jka_finish(&sides[0], reply, secret, 9, message, 400, &length, &channels[0],
                         payload) == MB_OK);
    publish(message, length);
    EXPECT(mb_jka_accept(&sides[1], message, length, payload, 400, &length, &channels[1], NULL) ==
           MB_OK);
    use_channels();
}

static void run_toolbox(void) {
    const mb_cipher cipher = {secret, 32, secret, 7};
    EXPECT(mb_hash(secret, sizeof secret, payload, 64) == MB_OK);
    EXPECT(mb_derive_keys(secret, 32, payload, 64) == MB_OK);
    EXPECT(mb_protect_integrity(secret, 32, secret, 50, message, 400, &length) == MB_OK);
    EXPECT(mb_verify_integrity(secret, 32, message, length, payload, 400, &length) == MB_OK);
    EXPECT(mb_encrypt(&cipher, mb_generator_random, &generator, secret, 50, message, 400,
                      &length) == MB_OK);
    EXPECT(mb_decrypt(&cipher, message, length, payload, 400, &length) == MB_OK);
}

int main(void) {
    (void)VALGRIND_MAKE_MEM_UNDEFINED(secret, sizeof secret);
    EXPECT(mb_generator_seed(&generator, &mb_dialect_spec, secret, 32) == MB_OK);
    run_disco(&mb_dialect_spec, MB_ORDERED);
    run_disco(&mb_dialect_lite, MB_OUT_OF_ORDER);
    run_jka(MB_JKA_P04);
    run_jka(MB_JKA_P06);
    run_toolbox();
    const mb_pinned_key pinned = {{9}, mb_base_table};
    mb_x25519_pinned(payload, secret, &pinned);
    return 0;
}
