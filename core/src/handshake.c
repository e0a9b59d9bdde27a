/* Writes and reads handshake messages (Noise section 5.3, Disco section 5). */
#include "handshake.h"
#include "buffers.h"
#include "bytes.h"
#include "secrecy.h"

typedef struct {
    size_t overhead; /* the bytes that the message adds to its payload */
    bool is_encrypted, has_ephemeral, has_psk;
} layout;

static size_t tag_bytes(bool is_keyed) { return is_keyed ? MB_TAG_BYTES : 0; }

/* Lets every check be made before the state changes. */
static layout look_ahead(const mb_handshake *handshake) {
    layout next = {0, handshake->is_keyed, false, false};
    uint8_t psks_left = handshake->psks_left;
    for (const char *token = handshake->tokens; *token != MB_MESSAGE_END; token++) {
        if (*token == MB_TOKEN_E) {
            next.overhead += MB_KEY_BYTES;
            next.has_ephemeral = true;
            next.is_encrypted |= mb_ephemeral_keys_state(handshake, psks_left);
        } else if (*token == MB_TOKEN_S) {
            next.overhead += MB_KEY_BYTES + tag_bytes(next.is_encrypted);
        } else if (*token == MB_TOKEN_PSK) {
            psks_left--;
            next.has_psk = true;
        } else {
            next.is_encrypted = true;
        }
    }
    next.overhead += tag_bytes(next.is_encrypted);
    return next;
}

static void mix(mb_handshake *handshake, mb_mixing how, const uint8_t *key) {
    MB_SYMMETRIC(handshake->dialect, mix)(&handshake->state, how, key, MB_KEY_BYTES);
}

void mb_handshake_mix_ephemeral(mb_handshake *handshake, const uint8_t *key) {
    mix(handshake, MB_MIX_HASH, key);
    if (mb_ephemeral_keys_state(handshake, handshake->psks_left)) {
        mix(handshake, MB_MIX_KEY, key);
        handshake->is_keyed = true;
    }
    handshake->has_ephemeral = true;
}

static void mix_secret(mb_handshake *handshake, char token) {
    if (token == MB_TOKEN_PSK) {
        /* This keys standard Noise's state, but a valid pattern has an `e` that does too. */
        mix(handshake, MB_MIX_PSK, handshake->next_psk);
        handshake->next_psk += MB_KEY_BYTES;
        handshake->psks_left--;
        return;
    }
    const unsigned own_bit = handshake->role == MB_INITIATOR ? 2U : 1U;
    const bool own_is_static = ((unsigned)token & own_bit) != 0;
    const bool remote_is_static = ((unsigned)token & (own_bit ^ 3U)) != 0;
    uint8_t shared[MB_KEY_BYTES];
    const uint8_t *secret = (own_is_static ? handshake->static_key : &handshake->ephemeral)->secret;
    if (remote_is_static && handshake->pinned_key != NULL) {
        mb_x25519_pinned(shared, secret, handshake->pinned_key);
    } else {
        mb_x25519(shared, secret,
                  remote_is_static ? handshake->remote_static : handshake->remote_ephemeral);
    }
    mix(handshake, MB_MIX_KEY, shared);
    mb_wipe(shared, sizeof shared);
    handshake->is_keyed = true;
}

static void pass_cleartext(mb_handshake *handshake, mb_mixing direction, const uint8_t *in,
                           size_t length, uint8_t *out) {
    MB_SYMMETRIC(handshake->dialect, mix)(&handshake->state, direction, in, length);
    mb_copy(out, in, length);
}

/* Returns the end of what it wrote. */
static uint8_t *encrypt_and_hash(mb_handshake *handshake, const uint8_t *in, size_t length,
                                 uint8_t *out) {
    if (handshake->is_keyed) {
        MB_SYMMETRIC(handshake->dialect, seal)(&handshake->state, in, length, out);
    } else {
        pass_cleartext(handshake, MB_MIX_SENT, in, length, out);
    }
    return out + length + tag_bytes(handshake->is_keyed);
}

static bool decrypt_and_hash(mb_handshake *handshake, const uint8_t *in, size_t length,
                             uint8_t *out) {
    if (handshake->is_keyed) {
        return MB_SYMMETRIC(handshake->dialect, open)(&handshake->state, in, length, out);
    }
    pass_cleartext(handshake, MB_MIX_RECEIVED, in, length, out);
    return true;
}

static bool is_under_way(const mb_handshake *handshake) {
    return handshake->tokens != NULL && *handshake->tokens != '\0';
}

static bool is_turn_of(const mb_handshake *handshake, unsigned role) {
    return is_under_way(handshake) && handshake->messages_done % 2U == role;
}

static void end_message(mb_handshake *handshake) {
    handshake->tokens++;
    handshake->messages_done++;
}

mb_status mb_handshake_write(mb_handshake *handshake, const uint8_t *payload, size_t length,
                             uint8_t *message, size_t capacity, size_t *message_length) {
    if (!is_turn_of(handshake, handshake->role)) {
        return MB_BAD_STATE;
    }
    const layout next = look_ahead(handshake);
    if (length > MB_MAX_MESSAGE_BYTES - next.overhead) {
        return MB_BAD_ARGUMENT;
    }
    if (capacity < next.overhead + length) {
        return MB_SHORT_BUFFER;
    }
    if (!mb_are_apart(payload, length, message, next.overhead + length)) {
        return MB_BAD_ARGUMENT;
    }
    if (next.has_psk && handshake->next_psk == NULL) {
        return MB_NEEDS_PSK;
    }
    /* In a psk pattern Noise is keyed from the first `e`. */
    const bool noise_encrypts =
        handshake->psk_count != 0 && (handshake->has_ephemeral || next.has_ephemeral);
    if (length != 0 && noise_encrypts && !next.is_encrypted && !handshake->allow_cleartext) {
        return MB_WOULD_BE_CLEAR;
    }
    if (next.has_ephemeral && mb_keypair_generate(&handshake->ephemeral, handshake->random,
                                                  handshake->random_context) != MB_OK) {
        return MB_NO_RANDOMNESS;
    }
    for (; *handshake->tokens != MB_MESSAGE_END; handshake->tokens++) {
        if (*handshake->tokens == MB_TOKEN_E) {
            mb_copy(message, handshake->ephemeral.public_key, MB_KEY_BYTES);
            mb_handshake_mix_ephemeral(handshake, message);
            message += MB_KEY_BYTES;
        } else if (*handshake->tokens == MB_TOKEN_S) {
            message = encrypt_and_hash(handshake, handshake->static_key->public_key, MB_KEY_BYTES,
                                       message);
        } else {
            mix_secret(handshake, *handshake->tokens);
        }
    }
    encrypt_and_hash(handshake, payload, length, message);
    end_message(handshake);
    *message_length = next.overhead + length;
    return MB_OK;
}

static bool accepts(const mb_handshake *handshake, const uint8_t *key) {
    return handshake->accepts_key == NULL || handshake->accepts_key(key);
}

/* `before` is the handshake that this one is a trial copy of, or else itself. */
static mb_status read_fields(mb_handshake *handshake, const uint8_t *message, uint8_t *payload,
                             size_t payload_length, const mb_handshake *before) {
    for (; *handshake->tokens != MB_MESSAGE_END; handshake->tokens++) {
        if (*handshake->tokens == MB_TOKEN_E) {
            if (!accepts(handshake, message)) {
                return MB_REJECTED;
            }
            mb_copy(handshake->remote_ephemeral, message, MB_KEY_BYTES);
            mb_handshake_mix_ephemeral(handshake, message);
            message += MB_KEY_BYTES;
        } else if (*handshake->tokens == MB_TOKEN_S) {
            uint8_t *key = handshake->remote_static;
            if (!decrypt_and_hash(handshake, message, MB_KEY_BYTES, key) ||
                !accepts(handshake, key)) {
                return MB_REJECTED;
            }
            if (handshake->check_psk != NULL) {
                handshake->check_psk(handshake, before);
            }
            handshake->has_remote_static = true;
            message += MB_KEY_BYTES + tag_bytes(handshake->is_keyed);
        } else if (*handshake->tokens == MB_TOKEN_PSK && handshake->next_psk == NULL) {
            return MB_NEEDS_PSK;
        } else {
            mix_secret(handshake, *handshake->tokens);
        }
    }
    return decrypt_and_hash(handshake, message, payload_length, payload) ? MB_OK : MB_REJECTED;
}

/* Reads on a copy, which takes stack only where it is needed. */
static MB_NOINLINE mb_status read_on_trial(mb_handshake *handshake, const uint8_t *message,
                                           uint8_t *payload, size_t payload_length) {
    mb_handshake trial;
    mb_copy(&trial, handshake, sizeof trial);
    const mb_status status = read_fields(&trial, message, payload, payload_length, handshake);
    if (status == MB_OK) {
        mb_copy(handshake, &trial, sizeof trial);
    } else if (status == MB_NEEDS_PSK) {
        mb_copy(handshake->remote_static, trial.remote_static, MB_KEY_BYTES);
        handshake->has_remote_static = trial.has_remote_static;
        handshake->next_psk = NULL;
    }
    mb_wipe(&trial, sizeof trial);
    return status;
}

mb_status mb_handshake_read(mb_handshake *handshake, const uint8_t *message, size_t length,
                            uint8_t *payload, size_t capacity, size_t *payload_length) {
    if (!is_turn_of(handshake, handshake->role ^ 1U)) {
        return MB_BAD_STATE;
    }
    const layout next = look_ahead(handshake);
    const bool length_is_possible =
        length >= next.overhead && length - next.overhead <= MB_MAX_MESSAGE_BYTES - next.overhead;
    const size_t carried = length_is_possible ? length - next.overhead : 0;
    if (capacity < carried) {
        return MB_SHORT_BUFFER;
    }
    if (!mb_are_apart(message, length, payload, carried)) {
        return MB_BAD_ARGUMENT;
    }
    mb_status status = MB_REJECTED;
    if (length_is_possible) {
        const bool may_need_psk =
            next.has_psk && (handshake->next_psk == NULL || handshake->check_psk != NULL);
        status = handshake->survives_rejection || may_need_psk
                     ? read_on_trial(handshake, message, payload, carried)
                     : read_fields(handshake, message, payload, carried, handshake);
    }
    if (status == MB_OK) {
        end_message(handshake);
        *payload_length = carried;
    } else if (status == MB_REJECTED && !handshake->survives_rejection) {
        mb_wipe(handshake, sizeof *handshake);
    }
    return status;
}

mb_status mb_handshake_next_size(const mb_handshake *handshake, size_t payload_length,
                                 size_t *message_length) {
    if (!is_under_way(handshake)) {
        return MB_BAD_STATE;
    }
    const size_t overhead = look_ahead(handshake).overhead;
    if (payload_length > MB_MAX_MESSAGE_BYTES - overhead) {
        return MB_BAD_ARGUMENT;
    }
    *message_length = overhead + payload_length;
    return MB_OK;
}

/* A static key that was known before it was read came with an earlier attempt, and the psk was
 * chosen for that key. */
static void drop_anothers_psk(mb_handshake *handshake, const mb_handshake *before) {
    unsigned is_same = mb_are_equal(handshake->remote_static, before->remote_static, MB_KEY_BYTES);
    MB_DECLASSIFY(is_same);
    if (before->has_remote_static && is_same == 0) {
        handshake->next_psk = NULL;
    }
}

mb_status mb_handshake_set_psk(mb_handshake *handshake, const uint8_t *psks) {
    if (handshake->psks_left == 0) {
        return MB_BAD_STATE;
    }
    if (psks == NULL) {
        return MB_BAD_ARGUMENT;
    }
    handshake->next_psk = psks;
    handshake->check_psk = drop_anothers_psk; /* so it is linked only with this function */
    return MB_OK;
}

size_t mb_handshake_psks_to_come(const mb_handshake *handshake) { return handshake->psks_left; }

bool mb_handshake_is_complete(const mb_handshake *handshake) {
    return handshake->tokens != NULL && *handshake->tokens == '\0';
}

const uint8_t *mb_handshake_remote_static(const mb_handshake *handshake) {
    return handshake->has_remote_static ? handshake->remote_static : NULL;
}

const mb_keypair *mb_handshake_ephemeral(const mb_handshake *handshake) {
    return &handshake->ephemeral;
}

mb_status mb_handshake_hash(const mb_handshake *handshake, uint8_t hash[MB_HASH_BYTES]) {
    if (!mb_handshake_is_complete(handshake)) {
        return MB_BAD_STATE;
    }
    mb_state clone = handshake->state;
    MB_SYMMETRIC(handshake->dialect, hash)(&clone, hash);
    mb_wipe(&clone, sizeof clone);
    return MB_OK;
}
