#include "harness.h"
#include "bytes.h"
#include "field.h"
#include "permutations.h"

enum { START, SEND, RECEIVE, REKEY, HANDSHAKE_HASH, X25519, FIELD, KECCAK, XOODOO };
enum { HEADER_BYTES = 1 + HARNESS_LENGTH_BYTES, MAX_PSKS = 8, MAX_PATTERN_BYTES = 128 };

uint8_t harness_request[HARNESS_BYTES], harness_response[HARNESS_BYTES];

static struct {
    mb_handshake handshake;
    mb_channel channel;
    mb_keypair static_key;
    uint8_t randomness[MB_KEY_BYTES], hash[MB_HASH_BYTES], psks[MAX_PSKS * MB_KEY_BYTES];
    char pattern[MAX_PATTERN_BYTES];
    mb_mode mode;
    bool has_split;
} party;

typedef struct {
    const uint8_t *bytes;
    size_t length;
} field;

static const uint8_t *cursor;
static uint8_t *const output = harness_response + HEADER_BYTES;
static size_t output_length;

size_t harness_length_at(const uint8_t *bytes) {
    uint32_t length = 0;
    for (size_t i = HARNESS_LENGTH_BYTES; i-- > 0;) {
        length = (length << 8) | bytes[i];
    }
    return (size_t)length;
}

static field next_field(void) {
    const field next = {cursor + HARNESS_LENGTH_BYTES, harness_length_at(cursor)};
    cursor = next.bytes + next.length;
    return next;
}

/* Returns how many bytes were kept. */
static size_t keep_next_field(void *storage, size_t capacity) {
    const field next = next_field();
    const size_t length = next.length < capacity ? next.length : capacity;
    mb_copy(storage, next.bytes, length);
    return length;
}

static bool fixed_randomness(void *context, uint8_t *out, size_t length) {
    mb_copy(out, context, length);
    return true;
}

static mb_status start(void) {
    static const mb_dialect *const dialects[] = {&mb_dialect_spec, &mb_dialect_libdisco,
                                                 &mb_dialect_disco_c, &mb_dialect_disco_rs,
                                                 &mb_dialect_iotdisco, &mb_dialect_lite};
    mb_wipe(&party, sizeof party);
    const uint8_t *options = next_field().bytes;
    mb_config config = {.pattern = party.pattern,
                        .dialect = dialects[options[0]],
                        .role = (mb_role)options[1],
                        .random = fixed_randomness,
                        .random_context = party.randomness,
                        .psks = party.psks,
                        .allow_cleartext = true};
    party.mode = (mb_mode)options[2];
    keep_next_field(party.pattern, sizeof party.pattern - 1);
    const field prologue = next_field();
    config.prologue = prologue.bytes;
    config.prologue_length = prologue.length;
    if (keep_next_field(&party.static_key, sizeof party.static_key) != 0) {
        config.static_key = &party.static_key;
    }
    const field remote_static = next_field();
    config.remote_static = remote_static.length != 0 ? remote_static.bytes : NULL;
    config.psk_count = keep_next_field(party.psks, sizeof party.psks) / MB_KEY_BYTES;
    keep_next_field(party.randomness, sizeof party.randomness);
    return mb_handshake_init(&party.handshake, &config);
}

static mb_status transfer(bool is_sending) {
    const size_t capacity = HARNESS_BYTES - HEADER_BYTES;
    const field in = next_field();
    const field nonce = next_field();
    if (!party.has_split) {
        const mb_status status = (is_sending ? mb_handshake_write : mb_handshake_read)(
            &party.handshake, in.bytes, in.length, output, capacity, &output_length);
        if (mb_handshake_hash(&party.handshake, party.hash) == MB_OK) {
            party.has_split = true;
            return mb_handshake_split(&party.handshake, party.mode, &party.channel);
        }
        return status;
    }
    if (nonce.length == 0) {
        return (is_sending ? mb_channel_seal : mb_channel_open)(&party.channel, in.bytes, in.length,
                                                                output, capacity, &output_length);
    }
    uint64_t n = 0;
    for (size_t i = 0; i < nonce.length; i++) {
        n = (n << 8) | nonce.bytes[i];
    }
    return is_sending ? mb_channel_seal_at(&party.channel, n, in.bytes, in.length, output, capacity,
                                           &output_length)
                      : mb_channel_open_at(&party.channel, n, in.bytes, in.length, output, capacity,
                                           &output_length);
}

/* Unlike mb_fe_decode this keeps bit 255, so that tests can reach every limb pattern. */
static mb_fe next_element(void) {
    const uint8_t *bytes = next_field().bytes;
    mb_fe element;
    mb_fe_decode(&element, bytes);
    element.limbs[MB_LIMBS - 1] |= (mb_limb)((mb_limb)(bytes[31] >> 7) << (MB_LIMB_BITS - 1));
    return element;
}

/* Answers with the sum, the difference and the product. */
static mb_status field_operations(void) {
    static void (*const operations[])(mb_fe *, const mb_fe *, const mb_fe *) = {
        mb_fe_add, mb_fe_sub, mb_fe_mul};
    const mb_fe a = next_element();
    const mb_fe b = next_element();
    for (size_t i = 0; i < sizeof operations / sizeof operations[0]; i++) {
        mb_fe result;
        operations[i](&result, &a, &b);
        mb_fe_encode(output + output_length, &result);
        output_length += 32;
    }
    return MB_OK;
}

static mb_status permute(void (*permutation)(uint32_t *)) {
    const field state = next_field();
    uint32_t words[50] = {0};
    for (output_length = 0; output_length < state.length && output_length < sizeof words;
         output_length++) {
        *mb_state_byte(words, (unsigned)output_length) = state.bytes[output_length];
    }
    permutation(words);
    for (unsigned i = 0; i < output_length; i++) {
        output[i] = *mb_state_byte(words, i);
    }
    return MB_OK;
}

static mb_status dispatch(uint8_t opcode) {
    switch (opcode) {
    case START:
        return start();
    case SEND:
    case RECEIVE:
        return transfer(opcode == SEND);
    case REKEY:
        return mb_channel_rekey(&party.channel, (mb_role)next_field().bytes[0]);
    case HANDSHAKE_HASH:
        output_length = sizeof party.hash;
        mb_copy(output, party.hash, output_length);
        return party.has_split ? MB_OK : MB_BAD_STATE;
    case X25519: {
        const uint8_t *scalar = next_field().bytes;
        mb_x25519(output, scalar, next_field().bytes);
        output_length = MB_KEY_BYTES;
        return MB_OK;
    }
    case FIELD:
        return field_operations();
    case KECCAK:
        return permute(mb_keccak_f1600);
    case XOODOO:
        return permute(mb_xoodoo);
    default:
        return MB_BAD_ARGUMENT;
    }
}

size_t harness_serve(void) {
    cursor = harness_request + 1;
    output_length = 0;
    harness_response[0] = (uint8_t)dispatch(harness_request[0]);
    uint32_t length = (uint32_t)output_length;
    for (size_t i = 1; i < HEADER_BYTES; i++, length >>= 8) {
        harness_response[i] = (uint8_t)length;
    }
    return HEADER_BYTES + output_length;
}
