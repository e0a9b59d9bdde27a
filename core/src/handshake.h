/* What starting, running and restoring a handshake share. */
#ifndef MB_HANDSHAKE_H
#define MB_HANDSHAKE_H

#include "dialect.h"
#include "tokens.h"

/* Checks `config`, and fills in all but the symmetric state and the ephemeral keys. `tokens` is
 * left at the pre-messages. */
bool mb_handshake_configure(mb_handshake *handshake, const mb_config *config, bool may_fall_back);

void mb_handshake_mix_ephemeral(mb_handshake *handshake, const uint8_t *key);

static inline bool mb_ephemeral_keys_state(const mb_handshake *handshake, uint8_t psks_left) {
    const uint8_t keying = MB_QUIRK(handshake->dialect, ephemeral_keying);
    return (keying == MB_E_ALWAYS_KEYS && handshake->psk_count != 0) ||
           (keying == MB_E_KEYS_BEFORE_LAST_PSK && psks_left != 0);
}

#endif
