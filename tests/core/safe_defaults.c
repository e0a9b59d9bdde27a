/* The shortest programs that would leak their traffic or trust a stranger, if the core let them. */
#include "expect.h"

static const mb_dialect *dialect;
static const uint8_t zeros[MB_KEY_BYTES], psk[MB_KEY_BYTES] = {1}, unlock[] = "unlock";
static uint8_t erased[MB_KEY_BYTES], entropy, message[200], payload[64];
static size_t length, payload_length;
static mb_keypair statics[2];
static mb_config configs[2];
static mb_handshake sides[2];
static mb_channel channels[2];

static bool draw(void *context, uint8_t *out, size_t count) {
    memset(out, ++*(uint8_t *)context, count);
    out[0] ^= 0x55U;
    return true;
}

static bool dead_source(void *context, uint8_t *out, size_t count) {
    (void)context;
    memset(out, 0, count);
    return true;
}

static void configure(const char *pattern) {
    for (size_t role = 0; role < 2; role++) {
        const bool knows_peer = role == MB_INITIATOR && strstr(pattern, ":R") != NULL;
        configs[role] = (mb_config){.pattern = pattern,
                                    .dialect = dialect,
                                    .role = (mb_role)role,
                                    .random = draw,
                                    .random_context = &entropy,
                                    .static_key = &statics[role],
                                    .remote_static = knows_peer ? statics[1].public_key : NULL,
                                    .trusts_peer = mb_unsafe_trust_anyone,
                                    .psks = psk,
                                    .psk_count = strstr(pattern, "psk") != NULL};
    }
}

static mb_status init(size_t role) { return mb_handshake_init(&sides[role], &configs[role]); }

static void start(void) { EXPECT(init(0) == MB_OK && init(1) == MB_OK); }

static mb_status write_from(size_t role, size_t size) {
    return mb_handshake_write(&sides[role], unlock, size, message, sizeof message, &length);
}

static mb_status read_at(size_t role) {
    memset(payload, 0, sizeof payload);
    return mb_handshake_read(&sides[role], message, length, payload, sizeof payload,
                             &payload_length);
}

static mb_status read_in_a_batch(size_t role) {
    mb_handshake_job job = {&sides[role], message, length, payload, sizeof payload, 0, MB_OK};
    mb_handshake_read_batch(&job, 1);
    return job.status;
}

static void open_channels(const char *pattern, mb_mode mode) {
    configure(pattern);
    start();
    for (size_t role = 0; !mb_handshake_is_complete(&sides[0]); role ^= 1U) {
        EXPECT(write_from(role, 0) == MB_OK && read_at(role ^ 1U) == MB_OK);
    }
    for (size_t role = 0; role < 2; role++) {
        EXPECT(mb_handshake_split(&sides[role], mode, &channels[role]) == MB_OK);
    }
}

static mb_status seal(mb_channel *channel) {
    return mb_channel_seal(channel, unlock, sizeof unlock, message, sizeof message, &length);
}

static mb_status open_at(mb_channel *channel, uint64_t nonce) {
    return mb_channel_open_at(channel, nonce, message, length, payload, sizeof payload,
                              &payload_length);
}

static mb_status open_next(mb_channel *channel) {
    return mb_channel_open(channel, message, length, payload, sizeof payload, &payload_length);
}

static void a_key_that_was_never_provisioned(void) {
    static const mb_pinned_key unpinned;
    configure(MB_PATTERN_NK);
    configs[0].remote_static = zeros;
    EXPECT(init(0) == MB_BAD_ARGUMENT);
    configs[0].accepts_key = mb_has_large_order;
    EXPECT(init(0) == MB_BAD_ARGUMENT);
    configs[0].accepts_key = NULL;
    configs[0].unsafe_allow_weak_keys = true;
    EXPECT(init(0) == MB_OK);
    configure(MB_PATTERN_NK);
    configs[0].remote_static = NULL;
    configs[0].pinned_key = &unpinned;
    EXPECT(init(0) == MB_BAD_ARGUMENT);
}

static void a_blank_secret(const uint8_t *blank) {
    mb_keypair own;
    memcpy(own.secret, blank, MB_KEY_BYTES);
    mb_x25519_base(own.public_key, own.secret);
    configure(MB_PATTERN_NKpsk0);
    configs[1].static_key = &own;
    configs[0].psks = blank;
    EXPECT(init(0) == MB_BAD_ARGUMENT && init(1) == MB_BAD_ARGUMENT);
    configs[0].psk_count = 0;
    configs[0].psk_comes_later = true;
    EXPECT(init(0) == MB_OK && mb_handshake_set_psk(&sides[0], blank) == MB_BAD_ARGUMENT);
    EXPECT(write_from(0, 0) == MB_NEEDS_PSK);

    mb_generator generator;
    mb_box_key box_key;
    mb_ed25519_keypair signer;
    const mb_cipher cipher = {blank, MB_KEY_BYTES, NULL, 0};
    EXPECT(mb_generator_seed(&generator, &mb_dialect_lite, blank, MB_KEY_BYTES) == MB_BAD_ARGUMENT);
    EXPECT(mb_box_prepare(&box_key, blank, statics[0].public_key) == MB_BAD_ARGUMENT);
    mb_ed25519_keypair_from_seed(&signer, blank);
    EXPECT(mb_ed25519_sign(&signer, NULL, 0, message) == MB_BAD_ARGUMENT);
    EXPECT(mb_derive_keys(blank, MB_KEY_BYTES, message, 32) == MB_BAD_ARGUMENT);
    EXPECT(mb_encrypt(&cipher, draw, &entropy, NULL, 0, message, 40, &length) == MB_BAD_ARGUMENT);

    mb_jka jka;
    mb_jka_keypair pair;
    const mb_jka_config config = {MB_JKA_P04, MB_INITIATOR, draw, &entropy, &pair, pair.public_key};
    EXPECT(mb_jka_keypair_generate(&pair, draw, &entropy) == MB_OK);
    memcpy(pair.secret, blank, MB_KEY_BYTES);
    EXPECT(mb_jka_prepare(&jka, &config) == MB_BAD_ARGUMENT);
}

static void one_other_bit_makes_a_secret(const uint8_t *blank) {
    for (size_t bit = 0; bit < (size_t)8 * MB_KEY_BYTES; bit++) {
        memcpy(payload, blank, MB_KEY_BYTES);
        payload[bit / 8] ^= (uint8_t)(1U << (bit % 8));
        EXPECT(mb_derive_keys(payload, MB_KEY_BYTES, message, 1) == MB_OK);
    }
}

static void a_psk_that_is_wiped_too_soon(void) {
    uint8_t own[MB_KEY_BYTES] = {1};
    configure(MB_PATTERN_NNpsk2);
    configs[0].psks = own;
    start();
    EXPECT(write_from(0, 0) == MB_OK && read_at(1) == MB_OK && write_from(1, 0) == MB_OK);
    mb_wipe(own, sizeof own);
    EXPECT(read_at(0) == MB_BAD_ARGUMENT);
}

static void a_low_order_key_in_a_message(void) {
    configure(MB_PATTERN_NN);
    memset(message, 0, length = MB_KEY_BYTES);
    EXPECT(init(1) == MB_OK && read_at(1) == MB_REJECTED);
    EXPECT(init(1) == MB_OK && read_in_a_batch(1) == MB_REJECTED);
    configs[1].unsafe_allow_weak_keys = true;
    EXPECT(init(1) == MB_OK && read_at(1) == MB_OK);

    configure(MB_PATTERN_IX);
    start();
    EXPECT(write_from(0, 0) == MB_OK);
    memset(message + MB_KEY_BYTES, 0, MB_KEY_BYTES);
    EXPECT(read_at(1) == MB_REJECTED);
}

static void weak_randomness(void) {
    mb_generator generator;
    mb_keypair pair;
    mb_jka_keypair jka_pair;
    mb_ed25519_keypair signer;
    const mb_cipher cipher = {psk, sizeof psk, NULL, 0};
    EXPECT(mb_generator_seed(&generator, &mb_dialect_iotdisco, psk, sizeof psk) == MB_BAD_ARGUMENT);
    EXPECT(mb_keypair_generate(&pair, dead_source, NULL) == MB_NO_RANDOMNESS);
    EXPECT(mb_jka_keypair_generate(&jka_pair, dead_source, NULL) == MB_NO_RANDOMNESS);
    EXPECT(mb_ed25519_keypair_generate(&signer, dead_source, NULL) == MB_NO_RANDOMNESS);
    EXPECT(mb_encrypt(&cipher, dead_source, NULL, NULL, 0, message, 40, &length) ==
           MB_NO_RANDOMNESS);
    configure(MB_PATTERN_NN);
    configs[0].random = dead_source;
    EXPECT(init(0) == MB_OK && write_from(0, 0) == MB_NO_RANDOMNESS);
}

static void a_payload_from_a_peer_without_the_psk(void) {
    configure(MB_PATTERN_NNpsk0);
    configs[0].psks = statics[0].secret;
    configs[0].unsafe_allow_cleartext = true;
    start();
    EXPECT(write_from(0, sizeof unlock) == MB_OK);
    EXPECT(read_at(1) == MB_REJECTED && is_zero(payload, sizeof payload));
    EXPECT(init(1) == MB_OK && read_in_a_batch(1) == MB_REJECTED);
}

static void a_static_key_that_a_psk_does_not_hide(void) {
    configure("IXpsk0:pes.e02s1.");
    EXPECT(init(0) == MB_OK && write_from(0, 0) == MB_WOULD_BE_CLEAR);
    configs[0].unsafe_allow_cleartext = true;
    start();
    EXPECT(write_from(0, 0) == MB_OK && read_at(1) == MB_REJECTED);
    configs[1].unsafe_allow_cleartext = true;
    EXPECT(init(1) == MB_OK && read_at(1) == MB_OK);
    open_channels(MB_PATTERN_IXpsk2, MB_ORDERED); /* whose key no psk could hide */
}

static bool is_listed(void *list, const uint8_t key[MB_KEY_BYTES], const uint8_t *certificate,
                      size_t size) {
    EXPECT(size == sizeof unlock && is_same(certificate, unlock, size));
    return is_same(list, key, MB_KEY_BYTES);
}

static void a_peer_that_nobody_looked_at(void) {
    uint8_t list[MB_KEY_BYTES] = {0};
    uint8_t key[MB_KEY_BYTES];
    configure(MB_PATTERN_XX);
    configs[0].trusts_peer = NULL;
    EXPECT(init(0) == MB_BAD_ARGUMENT);
    configs[0].trusts_peer = is_listed;
    configs[0].trust_context = list;
    configs[0].survive_rejection = true;
    start();
    EXPECT(write_from(0, 0) == MB_OK && read_at(1) == MB_OK);
    EXPECT(write_from(1, sizeof unlock) == MB_OK);
    EXPECT(read_at(0) == MB_REJECTED && read_in_a_batch(0) == MB_REJECTED);
    EXPECT(is_zero(payload, sizeof payload));
    EXPECT(mb_handshake_remote_static(&sides[0], key) == MB_BAD_STATE);
    memcpy(list, statics[1].public_key, sizeof list);
    EXPECT(read_at(0) == MB_OK && write_from(0, 0) == MB_OK);
    EXPECT(mb_handshake_remote_static(&sides[0], key) == MB_OK);
    EXPECT(mb_handshake_split(&sides[0], MB_ORDERED, channels) == MB_OK);
    EXPECT(is_same(key, list, sizeof key));
    EXPECT(mb_handshake_remote_static(&sides[0], key) == MB_BAD_STATE);

    configure(MB_PATTERN_NK);
    configs[1].trusts_peer = is_listed; /* which would never be asked */
    EXPECT(init(1) == MB_BAD_ARGUMENT);
}

static void falling_back_after_a_rejection(void) {
    mb_keypair ephemeral = {{0}, {0}};
    configure(MB_PATTERN_IK);
    start();
    EXPECT(mb_handshake_ephemeral(&sides[0], &ephemeral) == MB_BAD_STATE);
    EXPECT(write_from(0, 0) == MB_OK && read_at(0) == MB_REJECTED);
    EXPECT(mb_handshake_ephemeral(&sides[0], &ephemeral) == MB_BAD_STATE);
    configure(MB_PATTERN_XXfallback);
    EXPECT(mb_handshake_init_fallback(&sides[0], &configs[1], &ephemeral, NULL) == MB_BAD_ARGUMENT);
}

static void a_public_key_that_is_not_the_seeds(void) {
    mb_ed25519_keypair pair;
    uint8_t signature[MB_SIGNATURE_BYTES] = {0};
    mb_ed25519_keypair_from_seed(&pair, statics[0].secret);
    for (size_t i = 0; i < sizeof pair; i++) {
        ((uint8_t *)&pair)[i] ^= 1U;
        EXPECT(mb_ed25519_sign(&pair, NULL, 0, signature) == MB_BAD_ARGUMENT);
        ((uint8_t *)&pair)[i] ^= 1U;
    }
    EXPECT(is_zero(signature, sizeof signature));
    EXPECT(mb_ed25519_sign(&pair, NULL, 0, signature) == MB_OK);
}

static void a_mistyped_pattern(void) {
    static const char *const mistyped[] = {"NN:e.ee.", "NN:e.e0", "NN:e.e.", "NN:e.e4."};
    for (size_t i = 0; i < sizeof mistyped / sizeof *mistyped; i++) {
        configure(mistyped[i]);
        EXPECT(init(0) == MB_BAD_ARGUMENT);
    }
}

static mb_status check_a_true_tag(size_t size, unsigned option) {
    mb_strobe receiver;
    EXPECT(mb_strobe_start(&receiver, &mb_dialect_spec, psk, sizeof psk) == MB_OK);
    mb_strobe sender = receiver;
    EXPECT(mb_strobe_run(&sender, MB_STROBE_SEND_MAC, NULL, message, size) == MB_OK);
    return mb_strobe_run(&receiver, MB_STROBE_RECV_MAC | option, message, NULL, size);
}

static void a_short_tag(void) {
    EXPECT(check_a_true_tag(1, 0) == MB_REJECTED);
    EXPECT(check_a_true_tag(MB_TAG_BYTES - 1, 0) == MB_REJECTED);
    EXPECT(check_a_true_tag(MB_TAG_BYTES, 0) == MB_OK);
    EXPECT(check_a_true_tag(1, MB_STROBE_UNSAFE_SHORT_TAG) == MB_OK);
    EXPECT(check_a_true_tag(0, MB_STROBE_UNSAFE_SHORT_TAG) == MB_REJECTED);
}

static uint8_t flash[MB_SAVED_CHANNEL_BYTES];
static bool is_worn_out;

static bool write_flash(void *memory, const uint8_t *in, size_t size) {
    return !is_worn_out && mb_write_memory(memory, in, size);
}

static const mb_storage storage = {mb_read_memory, write_flash, flash, 0};

static mb_status restore(mb_channel *channel) {
    return mb_channel_restore(channel, dialect, &storage);
}

static void one_saved_state_restored_twice(void) {
    open_channels(MB_PATTERN_NN, MB_ORDERED);
    EXPECT(mb_channel_save(&channels[0], &storage) == MB_OK);
    is_worn_out = true;
    EXPECT(restore(&channels[0]) == MB_NO_STORAGE && seal(&channels[0]) == MB_BAD_STATE);
    is_worn_out = false;
    EXPECT(restore(&channels[0]) == MB_OK && seal(&channels[0]) == MB_OK);
    EXPECT(restore(&channels[0]) == MB_REJECTED);

    start();
    EXPECT(write_from(0, 0) == MB_OK && mb_handshake_save(&sides[0], &storage) == MB_OK);
    is_worn_out = true;
    EXPECT(mb_handshake_restore(&sides[0], &configs[0], &storage) == MB_NO_STORAGE);
    EXPECT(is_zero(sides, sizeof sides[0]));
    is_worn_out = false;
    EXPECT(mb_handshake_restore(&sides[0], &configs[0], &storage) == MB_OK);
    EXPECT(mb_handshake_restore(&sides[0], &configs[0], &storage) == MB_REJECTED);
}

static void a_checkpoint_after_a_power_cut(void) {
    open_channels(MB_PATTERN_NN, MB_DATAGRAM);
    EXPECT(mb_channel_checkpoint(&channels[1], &storage) == MB_OK);
    EXPECT(seal(&channels[0]) == MB_OK && open_at(&channels[1], 0) == MB_OK);
    EXPECT(restore(&channels[1]) == MB_OK && open_at(&channels[1], 0) == MB_REJECTED);
    for (size_t role = 0; role < 2; role++) {
        EXPECT(mb_channel_rekey(&channels[role], MB_INITIATOR) == MB_OK);
    }
    EXPECT(restore(&channels[1]) == MB_OK && seal(&channels[0]) == MB_OK);

    is_worn_out = true;
    EXPECT(open_at(&channels[1], 1) == MB_NO_STORAGE && is_zero(payload, sizeof unlock));
    EXPECT(is_zero(&channels[1], sizeof channels[1]));
    is_worn_out = false;
    EXPECT(restore(&channels[1]) == MB_OK && open_at(&channels[1], 1) == MB_OK);

    mb_channel twin;
    EXPECT(restore(&twin) == MB_OK && seal(&twin) == MB_OK);
    EXPECT(seal(&channels[1]) == MB_NO_STORAGE && is_zero(message, length));
}

static void both_send_at_once(const char *pattern, size_t first) {
    open_channels(pattern, MB_HALF_DUPLEX);
    for (size_t sender = first; sender < first + 3; sender++) {
        mb_channel *const from = &channels[sender % 2];
        mb_channel *const to = &channels[1 - (sender % 2)];
        EXPECT(seal(to) == MB_BAD_STATE && seal(from) == MB_OK);
        EXPECT(mb_channel_save(from, &storage) == MB_OK && restore(from) == MB_OK);
        EXPECT(seal(from) == MB_BAD_STATE && seal(to) == MB_BAD_STATE); /* as if it were lost */
        EXPECT(open_next(to) == MB_OK);
    }
    open_channels(pattern, MB_UNSAFE_HALF_DUPLEX);
    EXPECT(seal(&channels[0]) == MB_OK && seal(&channels[1]) == MB_OK);
}

static void a_channel_that_needs_no_turns(const char *pattern) {
    open_channels(pattern, MB_HALF_DUPLEX);
    EXPECT(seal(&channels[0]) == MB_OK && seal(&channels[0]) == MB_OK);
}

static void the_reserved_nonce(void) {
    open_channels(MB_PATTERN_NN, MB_ORDERED);
    for (size_t role = 0; role < 2; role++) {
        uint8_t *count = channels[role].by_sender[MB_INITIATOR].noise.nonce;
        memset(count, 0xFF, 8);
        count[7] = 0xFE;
    }
    EXPECT(seal(&channels[0]) == MB_OK && open_next(&channels[1]) == MB_OK);
    EXPECT(seal(&channels[0]) == MB_BAD_STATE && open_next(&channels[1]) == MB_REJECTED);
    EXPECT(seal(&channels[1]) == MB_OK);
    open_channels(MB_PATTERN_NN, MB_DATAGRAM);
    EXPECT(open_at(&channels[1], UINT64_MAX) == MB_REJECTED);
}

static void a_box_draws_its_nonce(void) {
    mb_box_key key;
    uint8_t nonces[2][MB_BOX_NONCE_BYTES];
    EXPECT(mb_box_prepare(&key, statics[0].secret, statics[1].public_key) == MB_OK);
    for (size_t i = 0; i < 2; i++) {
        EXPECT(mb_box_seal(&key, draw, &entropy, nonces[i], unlock, 6, message, 22, &length) ==
               MB_OK);
        EXPECT(mb_box_open(&key, nonces[i], message, length, payload, 6, &length) == MB_OK);
    }
    EXPECT(!is_same(nonces[0], nonces[1], MB_BOX_NONCE_BYTES));
    EXPECT(mb_box_seal(&key, dead_source, NULL, nonces[0], unlock, 6, message, 22, &length) ==
           MB_NO_RANDOMNESS);
}

static void in_any_dialect(const mb_dialect *chosen) {
    dialect = chosen;
    a_key_that_was_never_provisioned();
    a_psk_that_is_wiped_too_soon();
    a_low_order_key_in_a_message();
    a_payload_from_a_peer_without_the_psk();
    a_peer_that_nobody_looked_at();
    falling_back_after_a_rejection();
    a_mistyped_pattern();
    one_saved_state_restored_twice();
    a_checkpoint_after_a_power_cut();
    a_channel_that_needs_no_turns(MB_PATTERN_N);
}

int main(void) {
    memset(erased, 0xFF, sizeof erased);
    for (size_t role = 0; role < 2; role++) {
        EXPECT(mb_keypair_generate(&statics[role], draw, &entropy) == MB_OK);
    }
    in_any_dialect(&mb_dialect_25519_chachapoly_sha256);
    both_send_at_once(MB_PATTERN_NN, MB_INITIATOR);
    both_send_at_once(MB_PATTERN_XX, MB_RESPONDER);
    the_reserved_nonce();
    dialect = &mb_dialect_disco_rs; /* in which this pattern gives Strobe no direction */
    both_send_at_once("Undirected+psk0:pe.e.", MB_INITIATOR);
    in_any_dialect(&mb_dialect_spec);
    a_static_key_that_a_psk_does_not_hide();
    a_channel_that_needs_no_turns(MB_PATTERN_NN);
    a_blank_secret(zeros);
    a_blank_secret(erased);
    one_other_bit_makes_a_secret(zeros);
    one_other_bit_makes_a_secret(erased);
    weak_randomness();
    a_public_key_that_is_not_the_seeds();
    a_short_tag();
    a_box_draws_its_nonce();
    return puts("all kept") < 0;
}
