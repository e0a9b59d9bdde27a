/* Each check that the API makes of its caller, on both sides of its boundary. */
#include "expect.h"
#include "field.h"

/* NOLINTBEGIN(clang-analyzer-optin.core.EnumCastOutOfRange): such values are what is tested */

enum { LONGEST = MB_MAX_MESSAGE_BYTES };
static uint8_t entropy = 1, key[64] = {9}, in[LONGEST + 1], out[LONGEST + 1];
static size_t length;
static mb_handshake handshakes[2];
static mb_channel channels[2];

static bool draw(void *context, uint8_t *bytes, size_t count) {
    entropy = 1;
    return counting_bytes(context, bytes, count);
}

static mb_config config_for(const char *pattern, mb_role role) {
    const mb_config config = {.pattern = pattern,
                              .dialect = &mb_dialect_spec,
                              .role = role,
                              .random = draw,
                              .random_context = &entropy};
    return config;
}

/* A good configuration, with one member changed. */
#define EXPECT_INIT(status, good, member, value)                                                   \
    config = (good);                                                                               \
    config.member = (value);                                                                       \
    EXPECT(mb_handshake_init(&handshakes[0], &config) == (status))

static void configurations(void) {
    static const mb_pinned_key pinned = {.public_key = {9}};
    mb_config config;
    const mb_config nn = config_for(MB_PATTERN_NN, MB_INITIATOR);
    EXPECT_INIT(MB_OK, nn, role, MB_RESPONDER);
    EXPECT_INIT(MB_BAD_ARGUMENT, nn, role, (mb_role)2);
    EXPECT_INIT(MB_BAD_ARGUMENT, nn, pattern, NULL);
    EXPECT_INIT(MB_BAD_ARGUMENT, nn, pattern, "NN:");
    EXPECT_INIT(MB_BAD_ARGUMENT, nn, dialect, NULL);
    EXPECT_INIT(MB_BAD_ARGUMENT, nn, random, NULL);
    EXPECT_INIT(MB_BAD_ARGUMENT, nn, prologue_length, 1);
    EXPECT_INIT(MB_BAD_ARGUMENT, nn, psk_count, 1);

    mb_config psk = config_for(MB_PATTERN_NNpsk0, MB_INITIATOR);
    psk.psks = key;
    psk.psk_count = 1;
    EXPECT_INIT(MB_OK, psk, psks, key);
    EXPECT_INIT(MB_BAD_ARGUMENT, psk, psks, NULL);
    EXPECT_INIT(MB_BAD_ARGUMENT, psk, psk_count, 2);
    EXPECT_INIT(MB_BAD_ARGUMENT, psk, dialect, &mb_dialect_disco_c);

    mb_config nk = config_for(MB_PATTERN_NK, MB_INITIATOR);
    EXPECT_INIT(MB_OK, nk, pinned_key, &pinned);
    nk.remote_static = key;
    EXPECT_INIT(MB_BAD_ARGUMENT, nk, pinned_key, &pinned);
}

static void shake_hands(void) {
    for (size_t role = 0; role < 2; role++) {
        const mb_config config = config_for(MB_PATTERN_NN, (mb_role)role);
        memset(&handshakes[role], 0xFF, sizeof handshakes[role]);
        EXPECT(mb_handshake_init(&handshakes[role], &config) == MB_OK);
    }
    for (size_t role = 0; role < 2; role++) {
        EXPECT(mb_handshake_hash(&handshakes[role], out) == MB_BAD_STATE);
        EXPECT(mb_handshake_read(&handshakes[role], in, 64, out, 64, &length) == MB_BAD_STATE);
        EXPECT(mb_handshake_write(&handshakes[role], NULL, 0, in, 64, &length) == MB_OK);
        EXPECT(mb_handshake_read(&handshakes[1 - role], in, length, NULL, 0, &length) == MB_OK);
    }
    EXPECT(mb_handshake_remote_static(&handshakes[0], out) == MB_BAD_STATE);
    EXPECT(mb_handshake_write(&handshakes[0], NULL, 0, in, 64, &length) == MB_BAD_STATE);
}

static void open_channels(mb_mode mode) {
    shake_hands();
    EXPECT(mb_handshake_split(&handshakes[0], (mb_mode)5, channels) == MB_BAD_ARGUMENT);
    for (size_t role = 0; role < 2; role++) {
        memset(&channels[role], 0xFF, sizeof channels[role]);
        EXPECT(mb_handshake_split(&handshakes[role], mode, &channels[role]) == MB_OK);
    }
}

static void channels_in_order(void) {
    open_channels(MB_ORDERED);
    EXPECT(mb_channel_seal_at(&channels[0], 0, in, 1, out, 17, &length) == MB_BAD_STATE);
    EXPECT(mb_channel_open_at(&channels[1], 0, in, 17, out, 1, &length) == MB_BAD_STATE);
    EXPECT(mb_channel_rekey(&channels[0], (mb_role)50) == MB_BAD_ARGUMENT);
    EXPECT(mb_channel_seal(&channels[0], in, 1, out, 16, &length) == MB_SHORT_BUFFER);
    EXPECT(mb_channel_seal(&channels[0], in, 1, out, 17, &length) == MB_OK);
    EXPECT(mb_channel_open(&channels[1], out, 17, in, 0, &length) == MB_SHORT_BUFFER);
    EXPECT(mb_channel_open(&channels[1], out, 17, in, 1, &length) == MB_OK);
    mb_wipe(&channels[0], sizeof channels[0]);
    EXPECT(mb_channel_seal(&channels[0], in, 1, out, 17, &length) == MB_BAD_STATE);
    EXPECT(mb_channel_open(&channels[0], out, 17, in, 1, &length) == MB_BAD_STATE);
}

static void channels_out_of_order(void) {
    open_channels(MB_UNSAFE_OUT_OF_ORDER);
    EXPECT(mb_channel_seal(&channels[0], in, 1, out, 16, &length) == MB_SHORT_BUFFER);
    EXPECT(mb_channel_seal_at(&channels[0], 0, in, 1, out, 17, &length) == MB_OK);
    EXPECT(mb_channel_open_at(&channels[1], UINT64_MAX, out, 17, in, 1, &length) == MB_REJECTED);
    EXPECT(mb_channel_open(&channels[1], out, 17, in, 1, &length) == MB_OK);
}

#define EXPECT_PREPARE(status, member, value)                                                      \
    config = good;                                                                                 \
    config.member = (value);                                                                       \
    EXPECT(mb_jka_prepare(&parties[0], &config) == (status))

static void jka(void) {
    static mb_jka parties[2];
    static mb_jka_keypair pair;
    /* The encoding of a point, with a single byte that is not zero. */
    static const uint8_t last_byte_only[MB_KEY_BYTES] = {[MB_KEY_BYTES - 1] = 11};
    EXPECT(mb_jka_keypair_generate(&pair, draw, &entropy) == MB_OK);
    mb_jka_config config;
    const mb_jka_config good = {MB_JKA_P04, MB_INITIATOR, draw, &entropy, &pair, pair.public_key};
    EXPECT_PREPARE(MB_BAD_ARGUMENT, variant, (mb_jka_variant)50);
    EXPECT_PREPARE(MB_BAD_ARGUMENT, role, (mb_role)50);
    EXPECT_PREPARE(MB_BAD_ARGUMENT, random, NULL);
    EXPECT_PREPARE(MB_BAD_ARGUMENT, static_key, NULL);
    EXPECT_PREPARE(MB_BAD_ARGUMENT, remote_static, NULL);
    EXPECT_PREPARE(MB_OK, remote_static, last_byte_only);
    EXPECT_PREPARE(MB_OK, role, MB_RESPONDER);
    parties[1] = parties[0];
    EXPECT_PREPARE(MB_OK, role, MB_INITIATOR);
    EXPECT(mb_jka_open(&parties[0], key) == MB_OK);
    EXPECT(mb_jka_reply(&parties[1], key, key + 32) == MB_OK);

    const size_t longest = LONGEST - MB_KEY_BYTES - MB_TAG_BYTES;
    EXPECT(mb_jka_finish(&parties[0], key + 32, in, longest + 1, out, sizeof out, &length,
                         &channels[0], NULL) == MB_BAD_ARGUMENT);
    EXPECT(mb_jka_finish(&parties[0], key + 32, in, longest, out, sizeof out, &length, &channels[0],
                         NULL) == MB_OK);
    parties[0] = parties[1];
    EXPECT(mb_jka_accept(&parties[0], out, LONGEST + 1, in, 0, &length, &channels[1], NULL) ==
           MB_REJECTED);
    EXPECT(mb_jka_accept(&parties[1], out, LONGEST, in, longest, &length, &channels[1], NULL) ==
           MB_OK);
}

static void toolbox(void) {
    const mb_cipher cipher = {key, 16, NULL, 0};
    const mb_cipher unusable[] = {{NULL, 16, NULL, 0}, {key, 15, NULL, 0}, {key, 16, NULL, 1}};
    for (size_t i = 0; i < 3; i++) {
        EXPECT(mb_encrypt(&unusable[i], draw, &entropy, in, 0, out, 40, &length) == MB_BAD_ARGUMENT);
        EXPECT(mb_decrypt(&unusable[i], in, 40, out, 0, &length) == MB_BAD_ARGUMENT);
    }
    EXPECT(mb_encrypt(&cipher, NULL, NULL, in, 0, out, 40, &length) == MB_BAD_ARGUMENT);
    EXPECT(mb_encrypt(&cipher, draw, &entropy, in, 0, out, 39, &length) == MB_SHORT_BUFFER);
    EXPECT(mb_encrypt(&cipher, draw, &entropy, in, 0, out, 40, &length) == MB_OK);
    EXPECT(mb_decrypt(&cipher, out, 39, in, 0, &length) == MB_REJECTED);
    EXPECT(mb_decrypt(&cipher, out, 40, in, 0, &length) == MB_OK);
    EXPECT(mb_protect_integrity(key, 15, in, 1, out, 17, &length) == MB_BAD_ARGUMENT);
    EXPECT(mb_protect_integrity(key, 16, in, 1, out, 17, &length) == MB_OK);
    EXPECT(mb_verify_integrity(key, 15, out, 17, in, 1, &length) == MB_BAD_ARGUMENT);
    EXPECT(mb_verify_integrity(key, 16, out, 17, in, 0, &length) == MB_SHORT_BUFFER);
    EXPECT(mb_verify_integrity(key, 16, out, 17, in, 1, &length) == MB_OK);
}

static void generators(void) {
    mb_generator generator;
    mb_keypair pair = {{0}, {0}};
    EXPECT(mb_generator_seed(&generator, NULL, key, 32) == MB_BAD_ARGUMENT);
    EXPECT(mb_generator_seed(&generator, &mb_dialect_spec, NULL, 32) == MB_BAD_ARGUMENT);
    entropy = 0;
    EXPECT(mb_keypair_generate(&pair, counting_bytes, &entropy) == MB_NO_RANDOMNESS);
    EXPECT(is_zero(&pair, sizeof pair));
}

static void a_wipe_covers_exactly_its_bytes(void) {
    for (size_t count = 1; count < 20; count++) {
        memset(out, 0xFF, count + 1);
        mb_wipe(out, count);
        EXPECT(is_zero(out, count) && out[count] == 0xFF);
    }
}

static void an_element_is_zero_only_if_every_byte_is(void) {
    for (size_t i = 0; i <= MB_KEY_BYTES; i++) {
        mb_fe element;
        memset(in, 0, MB_KEY_BYTES);
        in[i] = 1;
        mb_fe_decode(&element, in);
        EXPECT(mb_fe_is_zero(&element) == (i == MB_KEY_BYTES));
    }
}

int main(void) {
    configurations();
    channels_in_order();
    channels_out_of_order();
    jka();
    toolbox();
    generators();
    a_wipe_covers_exactly_its_bytes();
    an_element_is_zero_only_if_every_byte_is();
    return puts("all kept") < 0;
}
/* NOLINTEND(clang-analyzer-optin.core.EnumCastOutOfRange) */
