/* Checks a configuration against its pattern, and absorbs what precedes the first message. */
#include "bytes.h"
#include "dialect.h"
#include "strobe.h"
#include "tokens.h"

typedef struct {
    size_t messages, psks;
    bool has_static[2], is_known[2];
} census;

static census take_census(const char *tokens) {
    census found = {0};
    for (; *tokens != '\0'; tokens++) {
        if (*tokens == MB_PRE_INITIATOR_S || *tokens == MB_PRE_RESPONDER_S) {
            const mb_role owner = *tokens == MB_PRE_INITIATOR_S ? MB_INITIATOR : MB_RESPONDER;
            found.has_static[owner] = true;
            found.is_known[owner] = true;
        }
        found.has_static[found.messages % 2] |= *tokens == MB_TOKEN_S;
        found.psks += *tokens == MB_TOKEN_PSK;
        found.messages += *tokens == MB_MESSAGE_END;
    }
    return found;
}

static bool keys_fit(const mb_config *config, const census *needed) {
    if (needed->has_static[config->role] && config->static_key == NULL) {
        return false;
    }
    /* A key that the pattern would ignore is refused too: the caller believes it pinned. */
    const int given = (config->remote_static != NULL) + (config->pinned_key != NULL);
    if (given != (int)needed->is_known[config->role ^ 1U]) {
        return false;
    }
    return needed->psks == config->psk_count &&
           (needed->psks == 0 || (config->psks != NULL && !config->dialect->lacks_psk));
}

mb_status mb_handshake_init(mb_handshake *handshake, const mb_config *config) {
    static const char prefix[] = "Noise_";
    static const char curve[] = "_25519_";
    if (config->pattern == NULL || config->dialect == NULL || config->random == NULL ||
        (config->role != MB_INITIATOR && config->role != MB_RESPONDER) ||
        (config->prologue == NULL && config->prologue_length != 0)) {
        return MB_BAD_ARGUMENT;
    }
    size_t name_length = 0;
    for (; config->pattern[name_length] != MB_NAME_END; name_length++) {
        if (config->pattern[name_length] == '\0') {
            return MB_BAD_ARGUMENT;
        }
    }
    const char *tokens = config->pattern + name_length + 1;
    const census needed = take_census(tokens);
    if (needed.messages == 0 || !keys_fit(config, &needed)) {
        return MB_BAD_ARGUMENT;
    }

    mb_wipe(handshake, sizeof *handshake);
    handshake->role = (uint8_t)config->role;
    handshake->random = config->random;
    handshake->random_context = config->random_context;
    handshake->static_key = config->static_key;
    handshake->next_psk = config->psks;
    handshake->psks_left = (uint8_t)needed.psks;
    handshake->has_psk = needed.psks != 0;
    handshake->is_one_way = needed.messages == 1;
    handshake->allow_cleartext = config->allow_cleartext;
    handshake->pinned_key = config->pinned_key;
    const uint8_t *remote_static =
        config->pinned_key != NULL ? config->pinned_key->public_key : config->remote_static;
    if (remote_static != NULL) {
        mb_copy(handshake->remote_static, remote_static, MB_KEY_BYTES);
        handshake->has_remote_static = true;
    }

    mb_strobe *strobe = &handshake->strobe;
    mb_strobe_init(strobe, config->dialect);
    mb_strobe_more(strobe, prefix, sizeof prefix - 1);
    mb_strobe_more(strobe, config->pattern, name_length);
    mb_strobe_more(strobe, curve, sizeof curve - 1);
    mb_strobe_more_version(strobe);
    mb_strobe_absorb(strobe, MB_OP_AD, config->prologue, config->prologue_length);
    for (uint8_t owner = 0; owner < 2; owner++) {
        if (needed.is_known[owner]) {
            const uint8_t *key =
                owner == handshake->role ? config->static_key->public_key : remote_static;
            mb_strobe_absorb(strobe, MB_OP_AD, key, MB_KEY_BYTES);
            tokens++;
        }
    }
    handshake->tokens = tokens;
    return MB_OK;
}
