/* What a handshake and a channel ask of their symmetric state. disco.c does it with Strobe, and
 * noise.c as standard Noise does. Only what a named dialect points to is linked. */
#ifndef MB_SYMMETRIC_H
#define MB_SYMMETRIC_H

#include "mirrorball.h"

typedef enum { MB_MIX_HASH, MB_MIX_KEY, MB_MIX_PSK, MB_MIX_SENT, MB_MIX_RECEIVED } mb_mixing;

typedef void mb_start_fn(mb_state *state, const mb_dialect *dialect, const char *pattern_name,
                         size_t length);
/* MB_MIX_SENT and MB_MIX_RECEIVED are for a field that travels in clear. */
typedef void mb_mix_fn(mb_state *state, mb_mixing how, const uint8_t *data, size_t length);
/* `length` is the plaintext's. A bad tag zeroes `out` and returns false. */
typedef void mb_seal_fn(mb_state *state, const uint8_t *in, size_t length, uint8_t *out);
typedef bool mb_open_fn(mb_state *state, const uint8_t *in, size_t length, uint8_t *out);
/* May use the state up. */
typedef void mb_hash_fn(mb_state *state, uint8_t hash[MB_HASH_BYTES]);
/* Turns a copy of the handshake's last state into the state of what `sender` sends. */
typedef void mb_split_fn(mb_state *state, unsigned sender, mb_mode mode);
typedef void mb_set_nonce_fn(mb_state *state, const uint8_t big_endian[8]);
typedef void mb_rekey_fn(mb_state *state);

typedef struct {
    mb_start_fn *start;
    mb_mix_fn *mix;
    mb_seal_fn *seal;
    mb_open_fn *open;
    mb_hash_fn *hash;
    mb_split_fn *split;
    mb_set_nonce_fn *set_nonce;
    mb_rekey_fn *rekey;
} mb_symmetric;

mb_start_fn mb_disco_start;
mb_mix_fn mb_disco_mix;
mb_seal_fn mb_disco_seal;
mb_open_fn mb_disco_open;
mb_hash_fn mb_disco_hash;
mb_split_fn mb_disco_split;
mb_set_nonce_fn mb_disco_set_nonce;
mb_rekey_fn mb_disco_rekey;

/* The smallest builds have Disco alone, and call it directly. */
#ifdef MB_XOODOO_ONLY
#define MB_SYMMETRIC(dialect, function) ((void)(dialect), mb_disco_##function)
#else
#define MB_SYMMETRIC(dialect, function) (dialect)->symmetric->function
#endif

static inline bool mb_has_nonces(unsigned mode) { return mode >= MB_UNSAFE_OUT_OF_ORDER; }

#endif
