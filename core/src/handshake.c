/* Writes and reads handshake messages (Noise section 5.3, Disco section 5). */
#include "handshake_steps.h"

void mb_handshake_mix_ephemeral(mb_handshake *handshake, const uint8_t *key) {
    mix(handshake, MB_MIX_HASH, key);
    if (mb_ephemeral_keys_state(handshake, handshake->psks_left)) {
        mix(handshake, MB_MIX_KEY, key);
        handshake->is_keyed = true;
    }
    handshake->has_ephemeral = true;
}

mb_status mb_handshake_write(mb_handshake *handshake, const uint8_t *payload, size_t length,
                             uint8_t *message, size_t capacity, size_t *message_length) {
    size_t total = 0;
    const mb_status status = begin_write(handshake, payload, length, message, capacity, &total);
    if (status != MB_OK) {
        return status;
    }
    for (; *handshake->tokens != MB_MESSAGE_END; handshake->tokens++) {
        message = write_token(handshake, message);
    }
    encrypt_and_hash(handshake, payload, length, message);
    end_message(handshake);
    *message_length = total;
    return MB_OK;
}

static mb_status read_fields(mb_handshake *handshake, const uint8_t *message, uint8_t *payload,
                             size_t payload_length, const mb_handshake *before) {
    for (; *handshake->tokens != MB_MESSAGE_END; handshake->tokens++) {
        const mb_status status = read_token(handshake, &message, before);
        if (status != MB_OK) {
            return status;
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
    end_trial(handshake, &trial, status);
    return status;
}

mb_status mb_handshake_read(mb_handshake *handshake, const uint8_t *message, size_t length,
                            uint8_t *payload, size_t capacity, size_t *payload_length) {
    if (!is_turn_of(handshake, handshake->role ^ 1U)) {
        return MB_BAD_STATE;
    }
    const layout next = look_ahead(handshake);
    size_t carried = 0;
    mb_status status = check_read(next, message, length, payload, capacity, &carried);
    if (status == MB_OK) {
        const bool may_need_psk =
            next.has_psk && (handshake->next_psk == NULL || handshake->check_psk != NULL);
        status = handshake->survives_rejection || may_need_psk
                     ? read_on_trial(handshake, message, payload, carried)
                     : read_fields(handshake, message, payload, carried, handshake);
    }
    end_read(handshake, status, carried, payload_length);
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
    mb_state clone;
    mb_copy(&clone, &handshake->state, sizeof clone);
    MB_SYMMETRIC(handshake->dialect, hash)(&clone, hash);
    mb_wipe(&clone, sizeof clone);
    return MB_OK;
}
