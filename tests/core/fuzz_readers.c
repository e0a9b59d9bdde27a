/* A libFuzzer harness for every function that reads a message or a saved state.
 *
 * The first bytes choose a reader in the middle of an honest run, a length and a capacity. The rest
 * are added to the honest message, so that the fuzzer starts from ones that get past every check.
 * Buffers are exactly as long as stated, so that ASan sees one byte too many. */
#include "expect.h"

enum { LONGEST = 256, PATTERNS = 8, DIALECTS = 8, MODES = 4, STEPS = 5, HEADER = 6 };
enum { HANDSHAKE, CHANNEL, JKA_REPLY, JKA_MESSAGE, DECRYPT, VERIFY, BOX, SIGNED_TEXT, KINDS };
enum { TEXT_OF_SIGNED = MB_KEY_BYTES + MB_SIGNATURE_BYTES }; /* after the key and the signature */

typedef struct {
    bool is_ready, is_authenticated, is_batched;
    int kind;
    mb_config config;
    mb_handshake handshake;
    mb_channel channel;
    mb_jka jka;
    mb_box_key box_key;
    uint8_t message[LONGEST];
    size_t length;
} reader;

static const uint8_t text[] = "a payload that crosses two blocks", psk[32] = {7};
static const mb_cipher cipher = {psk, sizeof psk, text, 3};
static uint8_t entropy, scratch[LONGEST];
static mb_keypair statics[2];
static mb_jka_keypair jka_statics[2];

static bool some_bytes(void *context, uint8_t *out, size_t length) {
    memset(out, ++*(uint8_t *)context | 1, length);
    out[0] ^= 0x10U; /* so that it is never blank */
    return true;
}

static mb_config start_side(mb_handshake *side, size_t pattern, size_t dialect, int role) {
    static const char *const patterns[PATTERNS] = {
        MB_PATTERN_NN, MB_PATTERN_NK, MB_PATTERN_XX,     MB_PATTERN_IK,
        MB_PATTERN_X,  MB_PATTERN_IX, MB_PATTERN_NNpsk0, MB_PATTERN_XXpsk3};
    static const mb_dialect *const dialects[DIALECTS] = {&mb_dialect_spec,
                                                         &mb_dialect_libdisco,
                                                         &mb_dialect_disco_rs,
                                                         &mb_dialect_lite,
                                                         &mb_dialect_25519_chachapoly_sha256,
                                                         &mb_dialect_25519_chachapoly_blake2s,
                                                         &mb_dialect_disco_c,
                                                         &mb_dialect_iotdisco};
    const bool has_psk = strstr(patterns[pattern], "psk") != NULL;
    const bool knows_peer = role == 0 && strstr(patterns[pattern], ":R") != NULL;
    const mb_config config = {.pattern = patterns[pattern],
                              .dialect = dialects[has_psk ? dialect % 6 : dialect],
                              .role = (mb_role)role,
                              .random = some_bytes,
                              .random_context = &entropy,
                              .static_key = &statics[role],
                              .remote_static = knows_peer ? statics[1].public_key : NULL,
                              .psks = psk,
                              .psk_count = has_psk,
                              .trusts_peer = mb_unsafe_trust_anyone,
                              .unsafe_allow_cleartext = true,
                              .survive_rejection = pattern % 2 == 1,
                              .unsafe_allow_weak_keys = dialect % 2 == 0};
    EXPECT(mb_handshake_init(side, &config) == MB_OK);
    return config;
}

/* Step n is message n of the handshake if it has one, and otherwise the first of transport. */
static void prepare_disco(reader *r, size_t pattern, size_t dialect, mb_mode mode, size_t step) {
    mb_handshake sides[2];
    mb_channel sender;
    size_t length = 0;
    const mb_config configs[2] = {start_side(&sides[0], pattern, dialect, 0),
                                  start_side(&sides[1], pattern, dialect, 1)};
    size_t i = 0;
    for (; !mb_handshake_is_complete(&sides[0]); i++) {
        EXPECT(mb_handshake_write(&sides[i % 2], text, sizeof text, r->message, LONGEST,
                                  &r->length) == MB_OK);
        if (i == step) {
            r->kind = HANDSHAKE;
            r->config = configs[1 - (i % 2)];
            r->handshake = sides[1 - (i % 2)];
            r->is_authenticated = sides[i % 2].is_keyed;
            return;
        }
        EXPECT(mb_handshake_read(&sides[1 - (i % 2)], r->message, r->length, scratch, LONGEST,
                                 &length) == MB_OK);
    }
    /* Half-duplex Noise lets only the party whose turn it is send. */
    const size_t turn = sides[0].is_one_way ? 0 : i % 2;
    r->kind = CHANNEL;
    r->config = configs[1 - turn];
    EXPECT(mb_handshake_split(&sides[turn], mode, &sender) == MB_OK);
    EXPECT(mb_handshake_split(&sides[1 - turn], mode, &r->channel) == MB_OK);
    EXPECT(mb_channel_seal(&sender, text, sizeof text, r->message, LONGEST, &r->length) == MB_OK);
}

static void prepare_jka(reader *r, mb_jka_variant variant) {
    mb_jka sides[2];
    uint8_t reply[32];
    for (int role = 0; role < 2; role++) {
        const mb_jka_config config = {
            variant,  (mb_role)role,      some_bytes,
            &entropy, &jka_statics[role], jka_statics[1 - role].public_key};
        EXPECT(mb_jka_prepare(&sides[role], &config) == MB_OK);
    }
    EXPECT(mb_jka_open(&sides[0], scratch) == MB_OK &&
           mb_jka_reply(&sides[1], scratch, reply) == MB_OK);
    r->jka = sides[r->kind == JKA_MESSAGE];
    r->is_authenticated = r->kind == JKA_MESSAGE;
    r->length = sizeof reply;
    memcpy(r->message, reply, sizeof reply);
    if (r->kind == JKA_MESSAGE) {
        EXPECT(mb_jka_finish(&sides[0], reply, text, sizeof text, r->message, LONGEST, &r->length,
                             &r->channel, NULL) == MB_OK);
    }
}

static void prepare_signed_text(reader *r) {
    mb_ed25519_keypair signer;
    mb_ed25519_keypair_from_seed(&signer, psk);
    memcpy(r->message, signer.public_key, MB_KEY_BYTES);
    EXPECT(mb_ed25519_sign(&signer, text, sizeof text, r->message + MB_KEY_BYTES) == MB_OK);
    memcpy(r->message + TEXT_OF_SIGNED, text, sizeof text);
    r->length = TEXT_OF_SIGNED + sizeof text;
}

static void prepare_other(reader *r, size_t choice, mb_jka_variant variant) {
    r->kind = JKA_REPLY + (int)(choice % (KINDS - JKA_REPLY));
    if (r->kind == DECRYPT) {
        EXPECT(mb_encrypt(&cipher, some_bytes, &entropy, text, sizeof text, r->message, LONGEST,
                          &r->length) == MB_OK);
    } else if (r->kind == VERIFY) {
        EXPECT(mb_protect_integrity(psk, 32, text, sizeof text, r->message, LONGEST, &r->length) ==
               MB_OK);
    } else if (r->kind == BOX) {
        EXPECT(mb_box_prepare(&r->box_key, statics[0].secret, statics[1].public_key) == MB_OK);
        EXPECT(mb_box_unsafe_seal_at(&r->box_key, psk, text, sizeof text, r->message, LONGEST,
                                     &r->length) == MB_OK);
    } else if (r->kind == SIGNED_TEXT) {
        prepare_signed_text(r);
    } else {
        prepare_jka(r, variant);
    }
}

static reader chosen_reader(const uint8_t *choice) {
    static reader readers[PATTERNS][DIALECTS][MODES][STEPS];
    const size_t pattern = choice[0] % PATTERNS;
    const size_t dialect = choice[1] % DIALECTS;
    const size_t step = choice[3] % STEPS;
    reader *r = &readers[pattern][dialect][choice[2] % MODES][step];
    if (!r->is_ready) {
        for (int role = 0; role < 2; role++) {
            entropy = (uint8_t)(10 * role);
            EXPECT(mb_keypair_generate(&statics[role], some_bytes, &entropy) == MB_OK);
            EXPECT(mb_jka_keypair_generate(&jka_statics[role], some_bytes, &entropy) == MB_OK);
        }
        entropy = 100;
        r->is_ready = r->is_authenticated = true;
        if (step == STEPS - 1) {
            prepare_other(r, pattern, dialect % 2 == 0 ? MB_JKA_P04 : MB_JKA_P06);
        } else {
            prepare_disco(r, pattern, dialect, (mb_mode)(choice[2] % MODES), step);
        }
    }
    r->is_batched = choice[2] >= 128;
    return *r;
}

/* Beside the honest message, which must not suffer. */
static mb_status read_in_a_batch(reader *r, const uint8_t *in, size_t length, uint8_t *out,
                                 size_t capacity) {
    mb_handshake twin = r->handshake;
    mb_handshake_job jobs[2] = {{&r->handshake, in, length, out, capacity, 0, MB_OK},
                                {&twin, r->message, r->length, scratch, LONGEST, 0, MB_OK}};
    mb_handshake_read_batch(jobs, 2);
    EXPECT(jobs[1].status == MB_OK && is_same(scratch, text, sizeof text));
    return jobs[0].status;
}

static mb_signed_text signed_text_in(const uint8_t *message, size_t length) {
    return (mb_signed_text){.public_key = message,
                            .signature = message + MB_KEY_BYTES,
                            .text = message + TEXT_OF_SIGNED,
                            .length = length - TEXT_OF_SIGNED};
}

/* Alone, in two pieces, and in a batch with the honest one. All three must agree. */
static mb_status verify_each_way(const reader *r, const uint8_t *in, size_t length, size_t cut) {
    if (length < TEXT_OF_SIGNED) {
        return MB_REJECTED;
    }
    mb_signed_text batch[2] = {signed_text_in(in, length), signed_text_in(r->message, r->length)};
    const mb_signed_text *const it = &batch[0];
    const mb_status status = mb_ed25519_verify(it->public_key, it->text, it->length, it->signature);

    mb_ed25519_verifier verifier;
    cut %= it->length + 1;
    mb_ed25519_verify_start(&verifier, it->public_key, it->signature);
    EXPECT(mb_ed25519_verify_add(&verifier, it->text, cut) == MB_OK);
    EXPECT(mb_ed25519_verify_add(&verifier, it->text + cut, it->length - cut) == MB_OK);
    EXPECT(mb_ed25519_verify_finish(&verifier) == status);

    EXPECT(mb_ed25519_verify_batch(batch, 2) == status);
    EXPECT(it->is_valid == (status == MB_OK) && batch[1].is_valid);
    return status;
}

static mb_status read_with(reader *r, const uint8_t *in, size_t length, uint8_t *out,
                           size_t capacity) {
    size_t written = 0;
    switch (r->kind) {
    case HANDSHAKE:
        return r->is_batched
                   ? read_in_a_batch(r, in, length, out, capacity)
                   : mb_handshake_read(&r->handshake, in, length, out, capacity, &written);
    case CHANNEL:
        return mb_channel_open(&r->channel, in, length, out, capacity, &written);
    case JKA_REPLY:
        return mb_jka_finish(&r->jka, in, NULL, 0, out, capacity, &written, &r->channel, NULL);
    case JKA_MESSAGE:
        return mb_jka_accept(&r->jka, in, length, out, capacity, &written, &r->channel, NULL);
    case DECRYPT:
        return mb_decrypt(&cipher, in, length, out, capacity, &written);
    case BOX:
        return mb_box_open(&r->box_key, psk, in, length, out, capacity, &written);
    case SIGNED_TEXT:
        return verify_each_way(r, in, length, capacity);
    default:
        return mb_verify_integrity(psk, 32, in, length, out, capacity, &written);
    }
}

/* Lets the fuzzer past the checksum. `end` is where it guesses that the padding begins. */
static void mend_checksum(uint8_t *saved, size_t end) {
    uint32_t crc = UINT32_MAX;
    for (size_t bit = 40; bit < 8 * end; bit++) {
        crc = (crc >> 1) ^ (((crc ^ (saved[bit / 8] >> (bit % 8))) & 1U) != 0 ? 0xEDB88320U : 0);
    }
    for (size_t i = 4; i > 0; i--, crc >>= 8) {
        saved[i] = (uint8_t)~crc;
    }
}

static void ignore(mb_status status) { (void)status; }

/* Each three bytes of `edits` are a place and what to add there. The state may end in up to
 * `zeros` zeros before its padding. Whatever restores must be safe to go on with. */
static void restore_edited(reader *r, const uint8_t *edits, size_t count, size_t zeros) {
    const bool is_channel = r->kind == CHANNEL;
    const size_t size = is_channel ? MB_SAVED_CHANNEL_BYTES : MB_SAVED_HANDSHAKE_BYTES;
    uint8_t *saved = malloc(size);
    const mb_storage storage = {mb_read_memory, mb_write_memory, saved, 0};
    EXPECT((is_channel ? mb_channel_save(&r->channel, &storage)
                       : mb_handshake_save(&r->handshake, &storage)) == MB_OK);
    for (size_t i = 0; i + 3 <= count; i += 3) {
        saved[(edits[i] + (256U * edits[i + 1])) % size] ^= edits[i + 2];
    }
    mb_status status = MB_REJECTED;
    size_t end = size;
    while (end > 8 && saved[end - 1] == 0) {
        end--;
    }
    for (size_t tries = 0; status != MB_OK && end <= size && tries <= zeros; end++, tries++) {
        mend_checksum(saved, end);
        status = is_channel ? mb_channel_restore(&r->channel, r->config.dialect, &storage)
                            : mb_handshake_restore(&r->handshake, &r->config, &storage);
        EXPECT(status == MB_OK || status == MB_REJECTED);
    }
    size_t length = 0;
    r->is_batched = false; /* an edited state may refuse the honest message */
    (void)read_with(r, r->message, r->length, scratch, LONGEST);
    if (is_channel) {
        ignore(mb_channel_rekey(&r->channel, MB_RESPONDER));
        ignore(mb_channel_seal(&r->channel, text, sizeof text, scratch, LONGEST, &length));
    } else {
        ignore(mb_handshake_write(&r->handshake, text, sizeof text, scratch, LONGEST, &length));
        ignore(mb_handshake_split(&r->handshake, MB_DATAGRAM, &r->channel));
    }
    free(saved);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size < HEADER) {
        return 0;
    }
    reader r = chosen_reader(data);
    if (data[0] >= 128 && r.kind <= CHANNEL) {
        restore_edited(&r, data + HEADER, size - HEADER, data[4] % 16);
        return 0;
    }
    const size_t length = r.kind == JKA_REPLY ? r.length : (r.length + data[4]) % LONGEST;
    const size_t capacity = 255U - data[5];
    uint8_t *in = malloc(length);
    uint8_t *out = calloc(capacity, 1);
    for (size_t i = 0; i < length; i++) {
        in[i] = r.message[i] ^ (HEADER + i < size ? data[HEADER + i] : 0);
    }
    const bool is_honest = length == r.length && memcmp(in, r.message, length) == 0;
    const mb_status status = read_with(&r, in, length, out, capacity);
    EXPECT(status == MB_SHORT_BUFFER || status == (is_honest ? MB_OK : MB_REJECTED) ||
           (status == MB_OK && !r.is_authenticated));
    EXPECT(status == MB_OK || capacity == 0 || is_zero(out, capacity));
    free(in);
    free(out);
    return 0;
}

/* A short run reaches only some readers, and not always the same ones. So each first reads its
 * honest message, and is then saved and restored. */
int LLVMFuzzerInitialize(int *argc, char ***argv) {
    (void)argc;
    (void)argv;
    static const uint8_t counts[] = {PATTERNS, DIALECTS, MODES, STEPS};
    for (unsigned n = 0; n < PATTERNS * DIALECTS * MODES * STEPS; n++) {
        uint8_t choice[HEADER] = {0};
        for (unsigned i = 0, rest = n; i < sizeof counts; rest /= counts[i++]) {
            choice[i] = (uint8_t)(rest % counts[i]);
        }
        (void)LLVMFuzzerTestOneInput(choice, sizeof choice);
        choice[0] += 128;
        (void)LLVMFuzzerTestOneInput(choice, sizeof choice);
    }
    return 0;
}
