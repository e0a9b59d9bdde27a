/* The C core behind `mirrorball conform`. Its sessions use only the public header. */
#include "functions.h"
#include "mirrorball.h"
#include "words.h"

#include <stdio.h>

static char line[(2 * MAX_BYTES) + 1000], pattern[200];
static uint8_t psks[8 * MB_KEY_BYTES], hash[MB_HASH_BYTES], ephemeral[MB_KEY_BYTES];
static mb_keypair static_key;
static mb_handshake handshake;
static mb_channel channel;
static mb_mode mode;
static bool has_split;

static const mb_dialect *dialect_named(const char *name) {
    static const char *const names[] = {"spec",     "libdisco", "disco-c",
                                        "disco-rs", "iotdisco", "lite"};
    static const mb_dialect *const dialects[] = {&mb_dialect_spec,     &mb_dialect_libdisco,
                                                 &mb_dialect_disco_c,  &mb_dialect_disco_rs,
                                                 &mb_dialect_iotdisco, &mb_dialect_lite};
    for (size_t i = 0; i < sizeof names / sizeof names[0]; i++) {
        if (is(name, names[i])) {
            return dialects[i];
        }
    }
    return NULL;
}

static mb_status start(void) {
    uint8_t secret[MB_KEY_BYTES], remote[MB_KEY_BYTES];
    mb_config config = {.pattern = pattern, .psks = psks, .random = fixed_random,
                        .random_context = ephemeral, .allow_cleartext = true};
    config.dialect = dialect_named(word());
    const char *name = word();
    (void)snprintf(pattern, sizeof pattern, "%s:%s", name, word());
    config.role = is(word(), "initiator") ? MB_INITIATOR : MB_RESPONDER;
    const char *how = word();
    mode = is(how, "ordered") ? MB_ORDERED : is(how, "half-duplex") ? MB_HALF_DUPLEX : MB_OUT_OF_ORDER;
    const span prologue = hex_word();
    config.prologue = prologue.bytes;
    config.prologue_length = prologue.length;
    if (keep_word(secret, sizeof secret) && !mb_keypair_generate(&static_key, fixed_random, secret)) {
        config.static_key = &static_key;
    }
    keep_word(ephemeral, sizeof ephemeral);
    config.remote_static = keep_word(remote, sizeof remote) ? remote : NULL;
    config.psk_count = keep_word(psks, sizeof psks) / MB_KEY_BYTES;
    has_split = false;
    return mb_handshake_init(&handshake, &config);
}

static mb_status transfer(bool is_sending) {
    const span next = hex_word();
    const uint8_t *input = next.bytes;
    const size_t length = next.length;
    const char *nonce = word();
    if (has_split && *nonce != 0) {
        return (is_sending ? mb_channel_seal_at : mb_channel_open_at)(
            &channel, strtoull(nonce, NULL, 10), input, length, output, MAX_BYTES, &output_length);
    }
    if (has_split) {
        return (is_sending ? mb_channel_seal : mb_channel_open)(&channel, input, length, output,
                                                                MAX_BYTES, &output_length);
    }
    const mb_status status = (is_sending ? mb_handshake_write : mb_handshake_read)(
        &handshake, input, length, output, MAX_BYTES, &output_length);
    has_split = mb_handshake_hash(&handshake, hash) == MB_OK;
    return has_split ? mb_handshake_split(&handshake, mode, &channel) : status;
}

/* Returns an mb_status, or UNSUPPORTED for a request that the core has no function for. */
static int perform(const char *verb) {
    if (is(verb, "start")) {
        return (int)start();
    }
    if (is(verb, "send") || is(verb, "receive")) {
        return (int)transfer(is(verb, "send"));
    }
    if (is(verb, "rekey")) {
        return (int)mb_channel_rekey(&channel, is(word(), "initiator") ? MB_INITIATOR : MB_RESPONDER);
    }
    if (is(verb, "hash")) {
        memcpy(reserve(sizeof hash), hash, sizeof hash);
        return has_split ? MB_OK : MB_BAD_STATE;
    }
    return is(verb, "call") ? call(word()) : UNSUPPORTED;
}

int main(void) {
    while (fgets(line, sizeof line, stdin) != NULL) {
        const char *verb = strtok(line, " \r\n");
        output_length = 0;
        const int status = perform(verb != NULL ? verb : "");
        printf("%s ", status == MB_OK ? "ok" : status == UNSUPPORTED ? "unsupported" : "error");
        for (size_t i = 0; status == MB_OK && i < output_length; i++) {
            printf("%02x", output[i]);
        }
        if (puts("") < 0 || fflush(stdout) != 0) {
            return 1;
        }
    }
    return 0;
}
