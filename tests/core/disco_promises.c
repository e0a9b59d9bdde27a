/* The promises that mirrorball.h makes of Disco, which vectors cannot show. */
#include "expect.h"

static const uint8_t hello[] = "hello";
static uint8_t entropy, message[128], payload[128];
static size_t message_length, payload_length;
static mb_handshake client, server;
static mb_channel to_server, from_client;

static mb_config config_for(const char *pattern, mb_role role) {
    const mb_config config = {.pattern = pattern,
                              .dialect = &mb_dialect_spec,
                              .role = role,
                              .random = counting_bytes,
                              .random_context = &entropy};
    entropy = 1;
    return config;
}

static mb_status write_hello(mb_handshake *handshake, size_t capacity) {
    return mb_handshake_write(handshake, hello, sizeof hello, message, capacity, &message_length);
}

static mb_status read_into(mb_handshake *handshake, size_t capacity) {
    return mb_handshake_read(handshake, message, message_length, payload, capacity,
                             &payload_length);
}

static void start_nn(void) {
    mb_config config = config_for(MB_PATTERN_NN, MB_INITIATOR);
    EXPECT(mb_handshake_init(&client, &config) == MB_OK);
    config.role = MB_RESPONDER;
    EXPECT(mb_handshake_init(&server, &config) == MB_OK);
}

static void open_channels(mb_mode mode) {
    start_nn();
    EXPECT(write_hello(&client, 128) == MB_OK && read_into(&server, 128) == MB_OK);
    EXPECT(write_hello(&server, 128) == MB_OK && read_into(&client, 128) == MB_OK);
    EXPECT(mb_handshake_split(&client, mode, &to_server) == MB_OK);
    EXPECT(mb_handshake_split(&server, mode, &from_client) == MB_OK);
    EXPECT(is_zero(&client, sizeof client));
    EXPECT(mb_handshake_split(&client, mode, &to_server) == MB_BAD_STATE);
}

static void keys_must_fit_the_pattern(void) {
    static const char *const lacking[] = {MB_PATTERN_XX, MB_PATTERN_NK, MB_PATTERN_NNpsk0, "NN"};
    for (size_t i = 0; i < sizeof lacking / sizeof lacking[0]; i++) {
        const mb_config config = config_for(lacking[i], MB_INITIATOR);
        EXPECT(mb_handshake_init(&client, &config) == MB_BAD_ARGUMENT);
    }
    mb_config config = config_for(MB_PATTERN_NX, MB_INITIATOR);
    config.remote_static = payload;
    EXPECT(mb_handshake_init(&client, &config) == MB_BAD_ARGUMENT);
}

static void a_refused_call_can_be_repeated(void) {
    start_nn();
    EXPECT(write_hello(&server, 128) == MB_BAD_STATE);
    EXPECT(write_hello(&client, 32 + sizeof hello - 1) == MB_SHORT_BUFFER);
    entropy = 0;
    EXPECT(write_hello(&client, 128) == MB_NO_RANDOMNESS);
    entropy = 1;
    EXPECT(write_hello(&client, 32 + sizeof hello) == MB_OK);
    EXPECT(read_into(&server, sizeof hello - 1) == MB_SHORT_BUFFER);
    EXPECT(read_into(&server, sizeof hello) == MB_OK && write_hello(&server, 128) == MB_OK);
    EXPECT(read_into(&client, 128) == MB_OK && mb_handshake_is_complete(&client));
}

static void a_forgery_ends_the_handshake(void) {
    start_nn();
    EXPECT(write_hello(&client, 128) == MB_OK && read_into(&server, 128) == MB_OK);
    EXPECT(write_hello(&server, 128) == MB_OK);
    message[message_length - 1] ^= 1;
    EXPECT(read_into(&client, 128) == MB_REJECTED);
    EXPECT(is_zero(payload, sizeof hello) && is_zero(&client, sizeof client));
    EXPECT(read_into(&client, 128) == MB_BAD_STATE);
}

static void cleartext_needs_consent(void) {
    mb_config config = config_for(MB_PATTERN_NNpsk0, MB_INITIATOR);
    config.psks = (const uint8_t *)"thirty-two bytes that are a psk.";
    config.psk_count = 1;
    EXPECT(mb_handshake_init(&client, &config) == MB_OK);
    EXPECT(write_hello(&client, 128) == MB_WOULD_BE_CLEAR);
    EXPECT(mb_handshake_write(&client, NULL, 0, message, 128, &message_length) == MB_OK);
}

static void a_forgery_ends_an_ordered_channel(void) {
    open_channels(MB_ORDERED);
    memcpy(message, hello, sizeof hello);
    EXPECT(mb_channel_seal(&to_server, message, sizeof hello, message, 128, &message_length) == 0);
    EXPECT(mb_channel_open(&from_client, message, message_length, message, 128, &payload_length) ==
           MB_OK);
    EXPECT(memcmp(message, hello, sizeof hello) == 0);
    EXPECT(mb_channel_open(&from_client, message, message_length, payload, 128, &payload_length) ==
           MB_REJECTED);
    EXPECT(is_zero(payload, sizeof hello) && is_zero(&from_client, sizeof from_client));
    EXPECT(mb_channel_rekey(&from_client, MB_INITIATOR) == MB_BAD_STATE);
}

static mb_status seal_at(uint64_t nonce) {
    return mb_channel_seal_at(&to_server, nonce, hello, sizeof hello, message, 128,
                              &message_length);
}

static mb_status open_at(uint64_t nonce) {
    return mb_channel_open_at(&from_client, nonce, message, message_length, payload, 128,
                              &payload_length);
}

static void nonces_only_increase(void) {
    open_channels(MB_UNSAFE_OUT_OF_ORDER);
    EXPECT(seal_at(7) == MB_OK);
    EXPECT(seal_at(7) == MB_BAD_ARGUMENT && seal_at(UINT64_MAX) == MB_BAD_ARGUMENT);
    EXPECT(open_at(8) == MB_REJECTED && open_at(7) == MB_OK);
    EXPECT(mb_channel_seal(&to_server, hello, 1, message, 128, &message_length) == MB_OK);
    EXPECT(open_at(8) == MB_OK);
}

int main(void) {
    keys_must_fit_the_pattern();
    a_refused_call_can_be_repeated();
    a_forgery_ends_the_handshake();
    cleartext_needs_consent();
    a_forgery_ends_an_ordered_channel();
    nonces_only_increase();
    return puts("all kept") < 0;
}
