/* Split and transport (Disco sections 4 and 7; Noise section 11). */
#include "channel.h"
#include "buffers.h"
#include "bytes.h"
#include "dialect.h"
#include "strobe.h"

void mb_channel_start(mb_channel *channel, const mb_dialect *dialect, const mb_state *state,
                      uint8_t role, mb_mode mode) {
    mb_wipe(channel, sizeof *channel);
    for (unsigned sender = 0; sender < mb_state_count(mode); sender++) {
        mb_copy(&channel->by_sender[sender], state, sizeof *state);
        MB_SYMMETRIC(dialect, split)(&channel->by_sender[sender], sender, mode);
    }
    channel->dialect = dialect;
    channel->role = role;
    channel->mode = (uint8_t)mode;
}

/* Whether both ends of one state would make the same keystream. Strobe frames a message with its
 * direction, but has none until it has sent or received a field. */
static bool lacks_directions(const mb_handshake *handshake) {
    const mb_dialect *dialect = handshake->config.dialect;
    return !mb_is_disco(dialect) || (MB_QUIRK(dialect, skips_cleartext) &&
                                     handshake->state.strobe.role == MB_ROLE_UNDECIDED);
}

mb_status mb_handshake_split(mb_handshake *handshake, mb_mode mode, mb_channel *channel) {
    if (!mb_handshake_is_complete(handshake)) {
        return MB_BAD_STATE;
    }
    if ((unsigned)mode > MB_UNSAFE_HALF_DUPLEX) {
        return MB_BAD_ARGUMENT;
    }
    mb_channel_start(channel, handshake->config.dialect, &handshake->state,
                     (uint8_t)handshake->config.role,
                     mode == MB_UNSAFE_HALF_DUPLEX ? MB_HALF_DUPLEX : mode);
    channel->senders = handshake->is_one_way ? MB_ONE_WAY : MB_BOTH_SEND;
    if (mode == MB_HALF_DUPLEX && !handshake->is_one_way && lacks_directions(handshake)) {
        channel->senders = (uint8_t)(MB_TURN + (handshake->messages_done % 2U));
    }
    mb_wipe(handshake, sizeof *handshake);
    return MB_OK;
}

static mb_state *state_of(mb_channel *channel, unsigned sender) {
    return &channel->by_sender[channel->mode == MB_HALF_DUPLEX ? 0 : sender];
}

static bool may_carry(const mb_channel *channel, unsigned sender, bool has_nonce) {
    return channel->dialect != NULL && mb_has_nonces(channel->mode) == has_nonce &&
           !(channel->senders == MB_ONE_WAY && sender == MB_RESPONDER);
}

static void give_turn(mb_channel *channel, unsigned role) {
    if (channel->senders >= MB_TURN) {
        channel->senders = (uint8_t)(MB_TURN + role);
    }
}

/* Whether standard Noise has counted up to the nonce that it reserves (section 5.1). */
static bool is_used_up(const mb_channel *channel, const mb_state *state) {
#ifndef MB_XOODOO_ONLY
    if (!mb_is_disco(channel->dialect)) {
        uint8_t common_bits = 0xFF;
        for (size_t i = 0; i < sizeof state->noise.nonce; i++) {
            common_bits &= state->noise.nonce[i];
        }
        return common_bits == 0xFF;
    }
#endif
    (void)channel, (void)state;
    return false;
}

/* A call whose effect must outlast a power cut ends with this. `out` is what it would release. */
static mb_status make_lasting(mb_channel *channel, uint8_t *out, size_t length) {
    if (channel->has_checkpoint && !channel->renew_checkpoint(channel)) {
        mb_wipe(out, length);
        return MB_NO_STORAGE;
    }
    return MB_OK;
}

static mb_status seal(const mb_channel *channel, mb_state *state, const uint8_t *payload,
                      size_t length, uint8_t *message, size_t capacity, size_t *message_length) {
    if (length > MB_MAX_PAYLOAD_BYTES) {
        return MB_BAD_ARGUMENT;
    }
    if (capacity < length + MB_TAG_BYTES) {
        return MB_SHORT_BUFFER;
    }
    if (!mb_are_apart_or_in_place(payload, length, message, length + MB_TAG_BYTES)) {
        return MB_BAD_ARGUMENT;
    }
    MB_SYMMETRIC(channel->dialect, seal)(state, payload, length, message);
    *message_length = length + MB_TAG_BYTES;
    return MB_OK;
}

static mb_status unseal(const mb_channel *channel, mb_state *state, const uint8_t *message,
                        size_t length, uint8_t *payload, size_t capacity, size_t *payload_length) {
    if (length < MB_TAG_BYTES || length - MB_TAG_BYTES > MB_MAX_PAYLOAD_BYTES) {
        return mb_is_buffer(message, length) ? MB_REJECTED : MB_BAD_ARGUMENT;
    }
    if (capacity < length - MB_TAG_BYTES) {
        return MB_SHORT_BUFFER;
    }
    if (!mb_are_apart_or_in_place(message, length, payload, length - MB_TAG_BYTES)) {
        return MB_BAD_ARGUMENT;
    }
    if (!MB_SYMMETRIC(channel->dialect, open)(state, message, length - MB_TAG_BYTES, payload)) {
        return MB_REJECTED;
    }
    *payload_length = length - MB_TAG_BYTES;
    return MB_OK;
}

mb_status mb_channel_seal(mb_channel *channel, const uint8_t *payload, size_t length,
                          uint8_t *message, size_t capacity, size_t *message_length) {
    if (mb_has_nonces(channel->mode)) {
        return mb_channel_seal_at(channel, channel->next_nonce[channel->role], payload, length,
                                  message, capacity, message_length);
    }
    const unsigned peer = channel->role ^ 1U;
    mb_state *state = state_of(channel, channel->role);
    if (!may_carry(channel, channel->role, false) || channel->senders == MB_TURN + peer ||
        is_used_up(channel, state)) {
        return MB_BAD_STATE;
    }
    const mb_status status =
        seal(channel, state, payload, length, message, capacity, message_length);
    if (status == MB_OK) {
        give_turn(channel, peer);
    }
    return status;
}

mb_status mb_channel_open(mb_channel *channel, const uint8_t *message, size_t length,
                          uint8_t *payload, size_t capacity, size_t *payload_length) {
    if (mb_has_nonces(channel->mode)) {
        return mb_channel_open_at(channel, channel->next_nonce[channel->role ^ 1U], message, length,
                                  payload, capacity, payload_length);
    }
    if (!may_carry(channel, channel->role ^ 1U, false)) {
        return MB_BAD_STATE;
    }
    mb_state *state = state_of(channel, channel->role ^ 1U);
    if (is_used_up(channel, state)) {
        return MB_REJECTED;
    }
    const mb_status status =
        unseal(channel, state, message, length, payload, capacity, payload_length);
    if (status == MB_OK) {
        give_turn(channel, channel->role);
    } else if (status == MB_REJECTED && mb_is_disco(channel->dialect)) {
        /* The forgery has entered Strobe's state for good. */
        mb_wipe(channel, sizeof *channel);
    }
    return status;
}

/* A message with a nonce gets a state of its own. Inlined, this takes less flash in a sender. */
static inline void fork_state(mb_state *clone, const mb_channel *channel, unsigned sender,
                              uint64_t nonce) {
    uint8_t big_endian[8];
    mb_store_nonce(big_endian, nonce);
    mb_copy(clone, &channel->by_sender[sender], sizeof *clone);
    MB_SYMMETRIC(channel->dialect, set_nonce)(clone, big_endian);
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
    mb_state clone;
    fork_state(&clone, channel, channel->role, nonce);
    const mb_status status =
        seal(channel, &clone, payload, length, message, capacity, message_length);
    mb_wipe(&clone, sizeof clone);
    if (status != MB_OK) {
        return status;
    }
    channel->next_nonce[channel->role] = nonce + 1;
    const bool is_reserved = nonce < channel->reserved_below;
    return is_reserved ? MB_OK : make_lasting(channel, message, *message_length);
}

/* The replay window has bit n mod MB_REPLAY_WINDOW for each nonce n that it spans. */
static size_t byte_of(uint64_t nonce) { return ((size_t)nonce % MB_REPLAY_WINDOW) / 8; }

static uint8_t bit_of(uint64_t nonce) { return (uint8_t)(1U << ((unsigned)nonce % 8)); }

static bool is_fresh(const mb_channel *channel, uint64_t nonce, uint64_t expected) {
    return nonce >= expected || (expected - nonce <= MB_REPLAY_WINDOW &&
                                 (channel->seen[byte_of(nonce)] & bit_of(nonce)) == 0);
}

static void remember(mb_channel *channel, uint64_t nonce, uint64_t expected) {
    for (unsigned i = 0; i < MB_REPLAY_WINDOW && expected < nonce; i++, expected++) {
        channel->seen[byte_of(expected)] &= (uint8_t)~bit_of(expected);
    }
    channel->seen[byte_of(nonce)] |= bit_of(nonce);
}

mb_status mb_channel_open_at(mb_channel *channel, uint64_t nonce, const uint8_t *message,
                             size_t length, uint8_t *payload, size_t capacity,
                             size_t *payload_length) {
    const unsigned peer = channel->role ^ 1U;
    const uint64_t expected = channel->next_nonce[peer];
    const bool has_window = channel->mode == MB_DATAGRAM;
    if (!may_carry(channel, peer, true)) {
        return MB_BAD_STATE;
    }
    if (nonce == UINT64_MAX || (has_window && !is_fresh(channel, nonce, expected))) {
        return MB_REJECTED;
    }
    mb_state clone;
    fork_state(&clone, channel, peer, nonce);
    const mb_status status =
        unseal(channel, &clone, message, length, payload, capacity, payload_length);
    mb_wipe(&clone, sizeof clone);
    if (status != MB_OK) {
        return status;
    }
    if (has_window) {
        remember(channel, nonce, expected);
    }
    if (nonce >= expected) {
        channel->next_nonce[peer] = nonce + 1;
    }
    return make_lasting(channel, payload, *payload_length);
}

uint64_t mb_channel_next_nonce(const mb_channel *channel) {
    return channel->next_nonce[channel->role];
}

mb_status mb_channel_rekey(mb_channel *channel, mb_role sender) {
    if (channel->dialect == NULL) {
        return MB_BAD_STATE;
    }
    if (sender != MB_INITIATOR && sender != MB_RESPONDER) {
        return MB_BAD_ARGUMENT;
    }
    MB_SYMMETRIC(channel->dialect, rekey)(state_of(channel, sender));
    return make_lasting(channel, NULL, 0);
}
