#ifndef MB_DIALECT_H
#define MB_DIALECT_H

#include "mirrorball.h"

/* When, in a psk pattern, `e` is absorbed a second time and keys the state. */
enum { MB_E_NEVER_KEYS, MB_E_ALWAYS_KEYS, MB_E_KEYS_BEFORE_LAST_PSK };

struct mb_dialect {
    void (*permute)(uint32_t *words);
    const uint32_t *initial_state; /* once the meta_AD of the name has begun */
    uint8_t state_bytes, rate, ratchet_bytes, ephemeral_keying;
    bool skips_cleartext, split_label_is_plain_ad, lacks_psk, splits_in_half_duplex, is_lite;
};

#endif
