/* Writes and reads handshake messages (Noise section 5.3, Disco section 5). */
#include "bytes.h"
#include "dialect.h"
#include "strobe.h"
#include "tokens.h"

typedef struct {
    size_t overhead; /* the bytes that the message adds to its payload */
    bool is_encrypted, has_ephemeral;
} layout;

static bool ephemeral_keys_state(const mb_handshake *handshake, uint8_t psks_left) {
    const uint8_t keying = handshake->strobe.dialect->ephemeral_keying;
    return (keying == MB_E_ALWAYS_KEYS && handshake->has_psk) ||
           (keying == MB_E_KEYS_BEFORE_LAST_PSK && psks_left != 0);
}

static size_t tag_bytes(bool is_keyed) { return is_keyed ? MB_TAG_BYTES : 0; }

/* Lets every check be made before the state changes. */
static layout look_ahead(const mb_handshake *handshake) {
    layout next = {0, handshake->is_keyed, false};
    uint8_t psks_left = handshake->psks_left;
    for (const char *token = handshake->tokens; *token != MB_MESSAGE_END; token++) {
        if (*token == MB_TOKEN_E) {
            next.overhead += MB_KEY_BYTES;
            next.has_ephemeral = true;
            next.is_encrypted |= ephemeral_keys_state(handshake, psks_left);
        } else if (*token == MB_TOKEN_S) {
            next.overhead += MB_KEY_BYTES + tag_bytes(next.is_encrypted);
        } else if (*token == MB_TOKEN_PSK) {
            psks_left--;
        } else {
            next.is_encrypted = true;
        }
    }
    next.overhead += tag_bytes(next.is_encrypted);
    return next;
}

static void mix_ephemeral(mb_handshake *handshake, const uint8_t *key) {
    mb_strobe_absorb(&handshake->strobe, MB_OP_AD, key, MB_KEY_BYTES);
    if (ephemeral_keys_state(handshake, handshake->psks_left)) {
        mb_strobe_absorb(&handshake->strobe, MB_OP_AD, key, MB_KEY_BYTES);
        handshake->is_keyed = true;
    }
    handshake->has_ephemeral = true;
}

static void mix_secret(mb_handshake *handshake, char token) {
    if (token == MB_TOKEN_PSK) {
        mb_strobe_absorb(&handshake->strobe, MB_OP_AD, handshake->next_psk, MB_KEY_BYTES);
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
    mb_strobe_absorb(&handshake->strobe, MB_OP_AD, shared, sizeof shared);
    mb_wipe(shared, sizeof shared);
    handshake->is_keyed = true;
}

static void pass_cleartext(mb_handshake *handshake, uint8_t direction, const uint8_t *in,
                           size_t length, uint8_t *out) {
    if (!handshake->strobe.dialect->skips_cleartext) {
        mb_strobe_absorb(&handshake->strobe, direction | MB_OP_CLR, in, length);
    }
    mb_copy(out, in, length);
}

/* Returns the end of what it wrote. */
static uint8_t *encrypt_and_hash(mb_handshake *handshake, const uint8_t *in, size_t length,
                                 uint8_t *out) {
    if (handshake->is_keyed) {
        mb_strobe_seal(&handshake->strobe, in, length, out);
    } else {
        pass_cleartext(handshake, 0, in, length, out);
    }
    return out + length + tag_bytes(handshake->is_keyed);
}

static bool decrypt_and_hash(mb_handshake *handshake, const uint8_t *in, size_t length,
                             uint8_t *out) {
    if (handshake->is_keyed) {
        return mb_strobe_open(&handshake->strobe, in, length, out);
    }
    pass_cleartext(handshake, MB_FLAG_INBOUND, in, length, out);
    return true;
}

static bool is_turn_of(const mb_handshake *handshake, unsigned role) {
    return handshake->tokens != NULL && *handshake->tokens != '\0' && handshake->sender == role;
}

static void end_message(mb_handshake *handshake) {
    handshake->tokens++;
    handshake->sender ^= 1U;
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
    /* In a psk pattern Noise is keyed from the first `e`. */
    const bool noise_encrypts =
        handshake->has_psk && (handshake->has_ephemeral || next.has_ephemeral);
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
            mix_ephemeral(handshake, message);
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

static bool read_fields(mb_handshake *handshake, const uint8_t *message, uint8_t *payload,
                        size_t payload_length) {
    for (; *handshake->tokens != MB_MESSAGE_END; handshake->tokens++) {
        if (*handshake->tokens == MB_TOKEN_E) {
            mb_copy(handshake->remote_ephemeral, message, MB_KEY_BYTES);
            mix_ephemeral(handshake, message);
            message += MB_KEY_BYTES;
        } else if (*handshake->tokens == MB_TOKEN_S) {
            if (!decrypt_and_hash(handshake, message, MB_KEY_BYTES, handshake->remote_static)) {
                return false;
            }
            handshake->has_remote_static = true;
            message += MB_KEY_BYTES + tag_bytes(handshake->is_keyed);
        } else {
            mix_secret(handshake, *handshake->tokens);
        }
    }
    return decrypt_and_hash(handshake, message, payload_length, payload);
}

mb_status mb_handshake_read(mb_handshake *handshake, const uint8_t *message, size_t length,
                            uint8_t *payload, size_t capacity, size_t *payload_length) {
    if (!is_turn_of(handshake, handshake->role ^ 1U)) {
        return MB_BAD_STATE;
    }
    const size_t overhead = look_ahead(handshake).overhead;
    const bool length_is_possible =
        length >= overhead && length - overhead <= MB_MAX_MESSAGE_BYTES - overhead;
    if (length_is_possible && capacity < length - overhead) {
        return MB_SHORT_BUFFER;
    }
    if (!length_is_possible || !read_fields(handshake, message, payload, length - overhead)) {
        mb_wipe(handshake, sizeof *handshake);
        return MB_REJECTED;
    }
    end_message(handshake);
    *payload_length = length - overhead;
    return MB_OK;
}

bool mb_handshake_is_complete(const mb_handshake *handshake) {
    return handshake->tokens != NULL && *handshake->tokens == '\0';
}

const uint8_t *mb_handshake_remote_static(const mb_handshake *handshake) {
    return handshake->has_remote_static ? handshake->remote_static : NULL;
}

mb_status mb_handshake_hash(const mb_handshake *handshake, uint8_t hash[MB_HASH_BYTES]) {
    if (!mb_handshake_is_complete(handshake)) {
        return MB_BAD_STATE;
    }
    mb_strobe clone = handshake->strobe;
    mb_strobe_prf(&clone, hash, MB_HASH_BYTES);
    mb_wipe(&clone, sizeof clone);
    return MB_OK;
}
