#include "dialect.h"
#include "constants.h"
#include "permutations.h"

#define KECCAK                                                                                     \
    .permute = mb_keccak_f1600, .state_bytes = 200, .initial_state = mb_keccak_start, .rate = 166
#define XOODOO .permute = mb_xoodoo, .state_bytes = 48

const mb_dialect mb_dialect_iotdisco = {XOODOO,
                                        .initial_state = mb_xoodoo_start,
                                        .rate = 14,
                                        .ratchet_bytes = 32,
                                        .lacks_psk = true,
                                        .splits_in_half_duplex = true};

const mb_dialect mb_dialect_lite = {XOODOO, .initial_state = mb_lite_start, .rate = 15,
                                    .is_lite = true};

#ifndef MB_XOODOO_ONLY
const mb_dialect mb_dialect_spec = {KECCAK, .ratchet_bytes = 16};

const mb_dialect mb_dialect_libdisco = {KECCAK, .ratchet_bytes = 32, .skips_cleartext = true,
                                        .ephemeral_keying = MB_E_ALWAYS_KEYS};

const mb_dialect mb_dialect_disco_c = {KECCAK, .ratchet_bytes = 32, .lacks_psk = true,
                                       .splits_in_half_duplex = true};

const mb_dialect mb_dialect_disco_rs = {KECCAK, .ratchet_bytes = 16, .skips_cleartext = true,
                                        .split_label_is_plain_ad = true,
                                        .ephemeral_keying = MB_E_KEYS_BEFORE_LAST_PSK};
#endif
