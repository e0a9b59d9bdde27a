/* Split and transport (Disco sections 4 and 7). */
#include "channel.h"
#include "dialect.h"
#include "strobe.h"

static void ratchet(mb_strobe *strobe) {
    mb_strobe_ratchet(strobe, 0, strobe->dialect->ratchet_bytes);
}

void mb_channel_start(mb_channel *channel, const mb_strobe *state, uint8_t role, mb_mode mode) {
    static const char labels[2][10] = {"initiator", "responder"};
    const mb_dialect *dialect = state->dialect;
    const uint8_t label_flags = MB_OP_AD | (dialect->split_label_is_plain_ad ? 0 : MB_FLAG_META);
    mb_wipe(channel, sizeof *channel);
    for (size_t sender = 0; sender < (mode == MB_HALF_DUPLEX ? 1U : 2U); sender++) {
        mb_strobe *strobe = &channel->by_sender[sender];
        *strobe = *state;
        if (mode != MB_HALF_DUPLEX || dialect->splits_in_half_duplex) {
            mb_strobe_absorb(strobe, label_flags, labels[sender], sizeof labels[0] - 1);
            ratchet(strobe);
        }
        if (mode == MB_OUT_OF_ORDER) {
            mb_strobe_ratchet(strobe, MB_FLAG_META, 0);
        }
    }
    channel->role = role;
    channel->mode = (uint8_t)mode;
    channel->is_open = true;
}

mb_status mb_handshake_split(mb_handshake *handshake, mb_mode mode, mb_channel *channel) {
    if (!mb_handshake_is_complete(handshake)) {
        return MB_BAD_STATE;
    }
    if (mode != MB_ORDERED && mode != MB_HALF_DUPLEX && mode != MB_OUT_OF_ORDER) {
        return MB_BAD_ARGUMENT;
    }
    mb_channel_start(channel, &handshake->strobe, handshake->role, mode);
    channel->is_one_way = handshake->is_one_way;
    mb_wipe(handshake, sizeof *handshake);
    return MB_OK;
}

static size_t index_of(const mb_channel *channel, unsigned sender) {
    return channel->mode == MB_HALF_DUPLEX ? 0 : sender;
}

static bool may_carry(const mb_channel *channel, unsigned sender, bool has_nonce) {
    return channel->is_open && (channel->mode == MB_OUT_OF_ORDER) == has_nonce &&
           !(channel->is_one_way && sender == MB_RESPONDER);
}

static mb_status seal(mb_strobe *strobe, const uint8_t *payload, size_t length, uint8_t *message,
                      size_t capacity, size_t *message_length) {
    if (length > MB_MAX_PAYLOAD_BYTES) {
        return MB_BAD_ARGUMENT;
    }
    if (capacity < length + MB_TAG_BYTES) {
        return MB_SHORT_BUFFER;
    }
    mb_strobe_seal(strobe, payload, length, message);
    *message_length = length + MB_TAG_BYTES;
    return MB_OK;
}

static mb_status unseal(mb_strobe *strobe, const uint8_t *message, size_t length, uint8_t *payload,
                        size_t capacity, size_t *payload_length) {
    if (length < MB_TAG_BYTES || length - MB_TAG_BYTES > MB_MAX_PAYLOAD_BYTES) {
        return MB_REJECTED;
    }
    if (capacity < length - MB_TAG_BYTES) {
        return MB_SHORT_BUFFER;
    }
    if (!mb_strobe_open(strobe, message, length - MB_TAG_BYTES, payload)) {
        return MB_REJECTED;
    }
    *payload_length = length - MB_TAG_BYTES;
    return MB_OK;
}

mb_status mb_channel_seal(mb_channel *channel, const uint8_t *payload, size_t length,
                          uint8_t *message, size_t capacity, size_t *message_length) {
    if (channel->mode == MB_OUT_OF_ORDER) {
        return mb_channel_seal_at(channel, channel->next_nonce[channel->role], payload, length,
                                  message, capacity, message_length);
    }
    if (!may_carry(channel, channel->role, false)) {
        return MB_BAD_STATE;
    }
    mb_strobe *strobe = &channel->by_sender[index_of(channel, channel->role)];
    return seal(strobe, payload, length, message, capacity, message_length);
}

mb_status mb_channel_open(mb_channel *channel, const uint8_t *message, size_t length,
                          uint8_t *payload, size_t capacity, size_t *payload_length) {
    if (channel->mode == MB_OUT_OF_ORDER) {
        return mb_channel_open_at(channel, channel->next_nonce[channel->role ^ 1U], message, length,
                                  payload, capacity, payload_length);
    }
    if (!may_carry(channel, channel->role ^ 1U, false)) {
        return MB_BAD_STATE;
    }
    mb_strobe *strobe = &channel->by_sender[index_of(channel, channel->role ^ 1U)];
    const mb_status status = unseal(strobe, message, length, payload, capacity, payload_length);
    if (status == MB_REJECTED) {
        mb_wipe(channel, sizeof *channel);
    }
    return status;
}

static void absorb_nonce(mb_strobe *strobe, uint64_t nonce) {
    uint8_t big_endian[8];
    for (size_t i = sizeof big_endian; i-- > 0; nonce >>= 8) {
        big_endian[i] = (uint8_t)nonce;
    }
    mb_strobe_absorb(strobe, MB_OP_AD, big_endian, sizeof big_endian);
}

mb_status mb_channel_seal_at(mb_channel *channel, uint64_t nonce, const uint8_t *payload,
                             size_t length, uint8_t *message, size_t capacity,
                             size_t *message_length) {
    if (!may_carry(channel, channel->role, true)) {
        return MB_BAD_STATE;
    }
    if (nonce < channel->next_nonce[channel->role] || nonce == UINT64_MAX) {
        return MB_BAD_ARGUMENT;
    }
    mb_strobe clone = channel->by_sender[channel->role];
    absorb_nonce(&clone, nonce);
    const mb_status status = seal(&clone, payload, length, message, capacity, message_length);
    mb_wipe(&clone, sizeof clone);
    if (status == MB_OK) {
        channel->next_nonce[channel->role] = nonce + 1;
    }
    return status;
}

mb_status mb_channel_open_at(mb_channel *channel, uint64_t nonce, const uint8_t *message,
                             size_t length, uint8_t *payload, size_t capacity,
                             size_t *payload_length) {
    if (!may_carry(channel, channel->role ^ 1U, true)) {
        return MB_BAD_STATE;
    }
    if (nonce == UINT64_MAX) {
        return MB_BAD_ARGUMENT;
    }
    mb_strobe clone = channel->by_sender[channel->role ^ 1U];
    absorb_nonce(&clone, nonce);
    const mb_status status = unseal(&clone, message, length, payload, capacity, payload_length);
    mb_wipe(&clone, sizeof clone);
    if (status == MB_OK) {
        channel->next_nonce[channel->role ^ 1U] = nonce + 1;
    }
    return status;
}

mb_status mb_channel_rekey(mb_channel *channel, mb_role sender) {
    if (!channel->is_open) {
        return MB_BAD_STATE;
    }
    if (sender != MB_INITIATOR && sender != MB_RESPONDER) {
        return MB_BAD_ARGUMENT;
    }
    ratchet(&channel->by_sender[index_of(channel, sender)]);
    return MB_OK;
}
