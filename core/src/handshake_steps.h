/* The steps of writing and reading a message, which handshake.c takes straight through and
 * handshake_batch.c interleaves. Each has its own copy, so a device pays nothing for the batches. */
#ifndef MB_HANDSHAKE_STEPS_H
#define MB_HANDSHAKE_STEPS_H

#include "buffers.h"
#include "bytes.h"
#include "handshake.h"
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

/* The bit of a DH token that is set if our key in it is static. The other is for the peer's. */
static unsigned own_bit(const mb_handshake *handshake) {
    return handshake->role == MB_INITIATOR ? 2U : 1U;
}

static bool is_static_in(char dh_token, unsigned bit) { return ((unsigned)dh_token & bit) != 0; }

static const uint8_t *own_secret(const mb_handshake *handshake, bool is_static) {
    return (is_static ? handshake->static_key : &handshake->ephemeral)->secret;
}

static const uint8_t *remote_key(const mb_handshake *handshake, bool is_static) {
    return is_static ? handshake->remote_static : handshake->remote_ephemeral;
}

static void mix_shared(mb_handshake *handshake, uint8_t shared[MB_KEY_BYTES]) {
    mix(handshake, MB_MIX_KEY, shared);
    mb_wipe(shared, MB_KEY_BYTES);
    handshake->is_keyed = true;
}

static void mix_secret(mb_handshake *handshake, char token) {
    if (token == MB_TOKEN_PSK) {
        /* This keys standard Noise's state, but a valid pattern has an `e` that does too. */
        mix(handshake, MB_MIX_PSK, handshake->next_psk);
        handshake->next_psk += MB_KEY_BYTES;
        handshake->psks_left--;
        return;
    }
    const unsigned own = own_bit(handshake);
    const bool own_is_static = is_static_in(token, own);
    const bool remote_is_static = is_static_in(token, own ^ 3U);
    uint8_t shared[MB_KEY_BYTES];
    const uint8_t *secret = own_secret(handshake, own_is_static);
    if (remote_is_static && handshake->pinned_key != NULL) {
        mb_x25519_pinned(shared, secret, handshake->pinned_key);
    } else {
        mb_x25519(shared, secret, remote_key(handshake, remote_is_static));
    }
    mix_shared(handshake, shared);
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

/* Makes every check, and then the ephemeral key. Only MB_OK has changed anything. */
static mb_status begin_write(mb_handshake *handshake, const uint8_t *payload, size_t length,
                             const uint8_t *message, size_t capacity, size_t *total) {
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
    *total = next.overhead + length;
    return MB_OK;
}

/* Returns the end of what it wrote. */
static uint8_t *write_token(mb_handshake *handshake, uint8_t *message) {
    if (*handshake->tokens == MB_TOKEN_E) {
        mb_copy(message, handshake->ephemeral.public_key, MB_KEY_BYTES);
        mb_handshake_mix_ephemeral(handshake, message);
        message += MB_KEY_BYTES;
    } else if (*handshake->tokens == MB_TOKEN_S) {
        message =
            encrypt_and_hash(handshake, handshake->static_key->public_key, MB_KEY_BYTES, message);
    } else {
        mix_secret(handshake, *handshake->tokens);
    }
    return message;
}

/* MB_REJECTED for a length that is not possible, which must go on to end_read. */
static mb_status check_read(layout next, const uint8_t *message, size_t length,
                            const uint8_t *payload, size_t capacity, size_t *carried) {
    const bool length_is_possible =
        length >= next.overhead && length - next.overhead <= MB_MAX_MESSAGE_BYTES - next.overhead;
    *carried = length_is_possible ? length - next.overhead : 0;
    if (capacity < *carried) {
        return MB_SHORT_BUFFER;
    }
    if (!mb_are_apart(message, length, payload, *carried)) {
        return MB_BAD_ARGUMENT;
    }
    return length_is_possible ? MB_OK : MB_REJECTED;
}

static bool accepts(const mb_handshake *handshake, const uint8_t *key) {
    return handshake->accepts_key == NULL || handshake->accepts_key(key);
}

/* `before` is the handshake that this one is a trial copy of, or else itself. */
static mb_status read_token(mb_handshake *handshake, const uint8_t **message,
                            const mb_handshake *before) {
    if (*handshake->tokens == MB_TOKEN_E) {
        if (!accepts(handshake, *message)) {
            return MB_REJECTED;
        }
        mb_copy(handshake->remote_ephemeral, *message, MB_KEY_BYTES);
        mb_handshake_mix_ephemeral(handshake, *message);
        *message += MB_KEY_BYTES;
    } else if (*handshake->tokens == MB_TOKEN_S) {
        uint8_t *key = handshake->remote_static;
        if (!decrypt_and_hash(handshake, *message, MB_KEY_BYTES, key) || !accepts(handshake, key)) {
            return MB_REJECTED;
        }
        if (handshake->check_psk != NULL) {
            handshake->check_psk(handshake, before);
        }
        handshake->has_remote_static = true;
        *message += MB_KEY_BYTES + tag_bytes(handshake->is_keyed);
    } else if (*handshake->tokens == MB_TOKEN_PSK && handshake->next_psk == NULL) {
        return MB_NEEDS_PSK;
    } else {
        mix_secret(handshake, *handshake->tokens);
    }
    return MB_OK;
}

/* Keeps as much of a trial as its status allows, and wipes it. */
static void end_trial(mb_handshake *handshake, mb_handshake *trial, mb_status status) {
    if (status == MB_OK) {
        mb_copy(handshake, trial, sizeof *trial);
    } else if (status == MB_NEEDS_PSK) {
        mb_copy(handshake->remote_static, trial->remote_static, MB_KEY_BYTES);
        handshake->has_remote_static = trial->has_remote_static;
        handshake->next_psk = NULL;
    }
    mb_wipe(trial, sizeof *trial);
}

static void end_read(mb_handshake *handshake, mb_status status, size_t carried,
                     size_t *payload_length) {
    if (status == MB_OK) {
        end_message(handshake);
        *payload_length = carried;
    } else if (status == MB_REJECTED && !handshake->survives_rejection) {
        mb_wipe(handshake, sizeof *handshake);
    }
}

#endif
