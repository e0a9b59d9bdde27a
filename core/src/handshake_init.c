/* Checks a configuration against its pattern, and absorbs what precedes the first message. */
#include "buffers.h"
#include "bytes.h"
#include "handshake.h"

static bool is_sound(const mb_config *config) {
    return config->pattern != NULL && config->dialect != NULL && config->random != NULL &&
           (unsigned)config->role <= MB_RESPONDER &&
           mb_is_buffer(config->prologue, config->prologue_length) &&
           mb_is_buffer(config->psks, config->psk_count) &&
           (config->pinned_key == NULL || config->remote_static == NULL);
}

/* A pattern with no name is left with no tokens. */
static const char *tokens_of(const char *pattern) {
    while (*pattern != '\0') {
        if (*pattern++ == MB_NAME_END) {
            break;
        }
    }
    return pattern;
}

bool mb_handshake_configure(mb_handshake *handshake, const mb_config *config, bool may_fall_back) {
    if (!is_sound(config)) {
        return false;
    }
    const char *tokens = tokens_of(config->pattern);
    unsigned messages = 0, psks = 0;
    bool needs_static = false, knows_remote = false;
    for (const char *next = tokens; *next != '\0'; next++) {
        if (*next == MB_MESSAGE_END) {
            messages++;
        } else if (*next == MB_TOKEN_PSK) {
            psks++;
        } else if (*next == MB_TOKEN_S) {
            needs_static |= messages % 2 == config->role;
        } else if (mb_is_known_static(*next)) {
            *(mb_owner_of(*next) == config->role ? &needs_static : &knows_remote) = true;
        } else if (mb_is_known_ephemeral(*next) && !may_fall_back) {
            return false;
        }
    }
    const uint8_t *remote =
        config->pinned_key != NULL ? config->pinned_key->public_key : config->remote_static;
    /* A remote key that the pattern would ignore is refused too: the caller believes it pinned. */
    if (messages == 0 || (needs_static && config->static_key == NULL) ||
        knows_remote != (remote != NULL) ||
        config->psk_count != (config->psk_comes_later ? 0 : psks) ||
        (psks != 0 && config->dialect->lacks_psk)) {
        return false;
    }

    mb_wipe(handshake, sizeof *handshake);
    handshake->dialect = config->dialect;
    handshake->pattern = config->pattern;
    handshake->tokens = tokens;
    handshake->role = (uint8_t)config->role;
    handshake->random = config->random;
    handshake->random_context = config->random_context;
    handshake->accepts_key = config->accepts_key;
    handshake->pinned_key = config->pinned_key;
    handshake->psk_count = handshake->psks_left = (uint8_t)psks;
    handshake->is_one_way = messages == 1;
    handshake->allow_cleartext = config->allow_cleartext;
    handshake->survives_rejection = config->survive_rejection;
    if (!config->psk_comes_later) {
        handshake->next_psk = config->psks;
    }
    if (needs_static) {
        handshake->static_key = config->static_key;
    }
    if (remote != NULL) {
        mb_copy(handshake->remote_static, remote, MB_KEY_BYTES);
        handshake->has_remote_static = true;
    }
    return true;
}

static void mix_known_statics(mb_handshake *handshake) {
    for (; mb_is_known_static(*handshake->tokens); handshake->tokens++) {
        const bool is_own = mb_owner_of(*handshake->tokens) == handshake->role;
        const uint8_t *key = is_own ? handshake->static_key->public_key : handshake->remote_static;
        MB_SYMMETRIC(handshake->dialect, mix)(&handshake->state, MB_MIX_HASH, key, MB_KEY_BYTES);
    }
}

/* Stops at a pre-message's ephemeral key, if there is one. */
static mb_status start(mb_handshake *handshake, const mb_config *config, bool may_fall_back) {
    if (!mb_handshake_configure(handshake, config, may_fall_back)) {
        return MB_BAD_ARGUMENT;
    }
    mb_state *state = &handshake->state;
    const size_t name_length = (size_t)(handshake->tokens - config->pattern) - 1;
    MB_SYMMETRIC(config->dialect, start)(state, config->dialect, config->pattern, name_length);
    MB_SYMMETRIC(config->dialect, mix)(state, MB_MIX_HASH, config->prologue,
                                       config->prologue_length);
    mix_known_statics(handshake);
    return MB_OK;
}

mb_status mb_handshake_init(mb_handshake *handshake, const mb_config *config) {
    return start(handshake, config, false);
}

static bool ephemerals_fit(const mb_config *config, const void *own, const uint8_t *remote) {
    bool is_known[2] = {false, false};
    for (const char *next = tokens_of(config->pattern); mb_is_pre_message(*next); next++) {
        is_known[mb_owner_of(*next)] |= mb_is_known_ephemeral(*next);
    }
    return is_known[config->role] == (own != NULL) &&
           is_known[config->role ^ 1U] == (remote != NULL) &&
           (remote == NULL || config->accepts_key == NULL || config->accepts_key(remote));
}

mb_status mb_handshake_init_fallback(mb_handshake *handshake, const mb_config *config,
                                     const mb_keypair *ephemeral, const uint8_t *remote_ephemeral) {
    if (!is_sound(config) || !ephemerals_fit(config, ephemeral, remote_ephemeral) ||
        start(handshake, config, true) != MB_OK) {
        return MB_BAD_ARGUMENT;
    }
    while (mb_is_known_ephemeral(*handshake->tokens)) {
        const unsigned owner = mb_owner_of(*handshake->tokens++);
        if (owner == handshake->role) {
            mb_copy(&handshake->ephemeral, ephemeral, sizeof *ephemeral);
            mb_handshake_mix_ephemeral(handshake, handshake->ephemeral.public_key);
        } else {
            mb_copy(handshake->remote_ephemeral, remote_ephemeral, MB_KEY_BYTES);
            mb_handshake_mix_ephemeral(handshake, handshake->remote_ephemeral);
        }
        handshake->is_one_way &= owner != MB_RESPONDER; /* who has spoken already */
        mix_known_statics(handshake);
    }
    return MB_OK;
}
