/* Disco (Noise over Strobe) for microcontrollers.
 *
 * C99, with no heap and no global state. The caller owns every object and supplies
 * randomness through one callback. The members of mb_strobe, mb_handshake and mb_channel
 * are private: they are shown only so that the objects can live on the stack.
 *
 * A call that returns MB_BAD_ARGUMENT, MB_BAD_STATE, MB_SHORT_BUFFER, MB_WOULD_BE_CLEAR or
 * MB_NO_RANDOMNESS has changed nothing, and may be repeated. */
#ifndef MIRRORBALL_H
#define MIRRORBALL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "mirrorball_patterns.h"

#ifdef __cplusplus
extern "C" {
#endif

#define MB_KEY_BYTES 32
#define MB_TAG_BYTES 16
#define MB_HASH_BYTES 32
#define MB_MAX_MESSAGE_BYTES 65535U

typedef enum {
    MB_OK = 0,
    MB_REJECTED = 1,       /* a forged or malformed message; no plaintext is released */
    MB_BAD_ARGUMENT = 2,   /* a missing key, a payload too long, a nonce not allowed */
    MB_BAD_STATE = 3,      /* out of turn, in the wrong mode, or after the session ended */
    MB_SHORT_BUFFER = 4,   /* the output does not fit */
    MB_WOULD_BE_CLEAR = 5, /* see mb_config.allow_cleartext */
    MB_NO_RANDOMNESS = 6   /* the callback failed */
} mb_status;

typedef enum { MB_INITIATOR = 0, MB_RESPONDER = 1 } mb_role;
typedef enum { MB_ORDERED = 0, MB_HALF_DUPLEX = 1, MB_OUT_OF_ORDER = 2 } mb_mode;

/* Both parties must use the same dialect. Those that you do not name are not linked. */
typedef struct mb_dialect mb_dialect;
extern const mb_dialect mb_dialect_spec, mb_dialect_libdisco, mb_dialect_disco_c,
    mb_dialect_disco_rs, mb_dialect_iotdisco, mb_dialect_lite;

/* Fills `out` with secret, uniformly random bytes, or returns false. */
typedef bool (*mb_random_fn)(void *context, uint8_t *out, size_t length);

/* X25519 (RFC 7748). A low-order point gives zeros, which Noise allows. */

typedef struct {
    uint8_t secret[MB_KEY_BYTES];
    uint8_t public_key[MB_KEY_BYTES];
} mb_keypair;

void mb_x25519(uint8_t out[MB_KEY_BYTES], const uint8_t scalar[MB_KEY_BYTES],
               const uint8_t point[MB_KEY_BYTES]);
mb_status mb_keypair_generate(mb_keypair *pair, mb_random_fn random, void *context);

/* Erases memory in a way that the compiler cannot drop. Use it on an abandoned handshake,
 * a finished channel and a retired key. */
void mb_wipe(void *memory, size_t length);

/* The handshake. */

/* Zero this, then set what you need. `pattern`, `static_key` and `psks` are not copied and
 * must outlive the handshake. */
typedef struct {
    const char *pattern; /* an MB_PATTERN_ constant */
    const mb_dialect *dialect;
    mb_role role;
    mb_random_fn random;
    void *random_context;
    const uint8_t *prologue;
    size_t prologue_length;
    const mb_keypair *static_key;
    const uint8_t *remote_static; /* only if the pattern has it as a pre-message */
    const uint8_t *psks;          /* MB_KEY_BYTES for each psk token, in order */
    size_t psk_count;
    /* A psk does not key Disco's state, so some payloads that Noise encrypts travel in clear
     * (the first of NNpsk0, for one). Unless this is set, those must be empty. */
    bool allow_cleartext;
} mb_config;

typedef struct {
    uint32_t lanes[50];
    const mb_dialect *dialect;
    uint8_t position, begin, role;
} mb_strobe;

typedef struct {
    mb_strobe strobe;
    mb_keypair ephemeral;
    uint8_t remote_ephemeral[MB_KEY_BYTES], remote_static[MB_KEY_BYTES];
    const char *tokens;
    const mb_keypair *static_key;
    const uint8_t *next_psk;
    mb_random_fn random;
    void *random_context;
    uint8_t role, sender, psks_left;
    bool has_psk, is_keyed, is_one_way, has_ephemeral, has_remote_static, allow_cleartext;
} mb_handshake;

mb_status mb_handshake_init(mb_handshake *handshake, const mb_config *config);

/* Input and output must not overlap. MB_REJECTED wipes the handshake. */
mb_status mb_handshake_write(mb_handshake *handshake, const uint8_t *payload, size_t length,
                             uint8_t *message, size_t capacity, size_t *message_length);
mb_status mb_handshake_read(mb_handshake *handshake, const uint8_t *message, size_t length,
                            uint8_t *payload, size_t capacity, size_t *payload_length);

bool mb_handshake_is_complete(const mb_handshake *handshake);

/* The peer's alleged static key, or NULL. It is for you to decide whether to trust it. */
const uint8_t *mb_handshake_remote_static(const mb_handshake *handshake);

/* For channel binding. Call it once the handshake is complete, before splitting. */
mb_status mb_handshake_hash(const mb_handshake *handshake, uint8_t hash[MB_HASH_BYTES]);

/* Transport. */

typedef struct {
    mb_strobe by_sender[2];
    uint64_t next_nonce[2];
    uint8_t role, mode;
    bool is_open, is_one_way;
} mb_channel;

/* Opens the channel and wipes the handshake. */
mb_status mb_handshake_split(mb_handshake *handshake, mb_mode mode, mb_channel *channel);

/* A message is MB_TAG_BYTES longer than its payload. Input and output may be the same buffer,
 * but must not otherwise overlap. MB_REJECTED zeroes the output and wipes the channel. */
mb_status mb_channel_seal(mb_channel *channel, const uint8_t *payload, size_t length,
                          uint8_t *message, size_t capacity, size_t *message_length);
mb_status mb_channel_open(mb_channel *channel, const uint8_t *message, size_t length,
                          uint8_t *payload, size_t capacity, size_t *payload_length);

/* An MB_OUT_OF_ORDER channel survives MB_REJECTED. There the calls above count nonces, and these
 * set them. Those that you send must increase and stay below UINT64_MAX. Dropping a replayed
 * nonce is up to you. */
mb_status mb_channel_seal_at(mb_channel *channel, uint64_t nonce, const uint8_t *payload,
                             size_t length, uint8_t *message, size_t capacity,
                             size_t *message_length);
mb_status mb_channel_open_at(mb_channel *channel, uint64_t nonce, const uint8_t *message,
                             size_t length, uint8_t *payload, size_t capacity,
                             size_t *payload_length);

/* Ratchets the state of what `sender` sends. In half-duplex there is only one state. */
mb_status mb_channel_rekey(mb_channel *channel, mb_role sender);

#ifdef __cplusplus
}
#endif
#endif
