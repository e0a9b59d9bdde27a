/* Disco (Noise over Strobe), standard Noise and the Julia Key Agreement, for microcontrollers.
 *
 * C99, with no heap and no global state. The caller owns every object and supplies
 * randomness through one callback. The members of a type marked "private" are shown only
 * so that it can live on the stack. What you do not call is not linked.
 *
 * A call that returns MB_BAD_ARGUMENT, MB_BAD_STATE, MB_SHORT_BUFFER, MB_WOULD_BE_CLEAR or
 * MB_NO_RANDOMNESS has changed nothing, and may be repeated.
 *
 * A secret is blank if it is all 0x00 or all 0xFF, as memory is that nobody has written. A blank
 * key, psk or seed is MB_BAD_ARGUMENT, and blank randomness is MB_NO_RANDOMNESS. What gives up a
 * protection has `unsafe` in its name.
 *
 * A buffer that comes with a length may be NULL if the length is 0. Where a function takes bytes
 * in and gives bytes out, the two must not overlap unless it says that they may. Breaking either
 * rule is MB_BAD_ARGUMENT. Every other pointer must be valid unless NULL is said to be allowed. */
#ifndef MIRRORBALL_H
#define MIRRORBALL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "mirrorball_patterns.h"

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __GNUC__
#define MB_MUST_CHECK __attribute__((warn_unused_result))
#else
#define MB_MUST_CHECK
#endif

#define MB_KEY_BYTES 32
#define MB_TAG_BYTES 16
#define MB_HASH_BYTES 32
#define MB_MAX_MESSAGE_BYTES 65535U

/* Define MB_XOODOO_ONLY, for the core and for your own code, to shrink each Strobe state from 200
 * bytes to 48. That leaves the dialects iotdisco and lite, and no standard Noise, toolbox or JKA.
 */
#ifdef MB_XOODOO_ONLY
#define MB_STATE_WORDS 12
/* Code that disagrees about the size of a state then fails to link. */
#define mb_dialect_iotdisco mb_dialect_iotdisco_xoodoo_only
#define mb_dialect_lite mb_dialect_lite_xoodoo_only
#else
#define MB_STATE_WORDS 50
#endif

typedef enum {
    MB_OK = 0,
    MB_REJECTED = 1,     /* a forged or malformed message; no plaintext is released */
    MB_BAD_ARGUMENT = 2, /* a missing or weak key, a bad buffer or pattern, a used nonce */
    MB_BAD_STATE = 3,    /* out of turn, in the wrong mode, or after the session ended */
    MB_SHORT_BUFFER = 4, /* the output does not fit */
    MB_WOULD_BE_CLEAR = 5, /* see mb_config.unsafe_allow_cleartext */
    MB_NO_RANDOMNESS = 6,  /* the callback failed */
    MB_NEEDS_PSK = 7,      /* see mb_handshake_set_psk */
    MB_NO_STORAGE = 8      /* see mb_storage */
} mb_status;

typedef enum { MB_INITIATOR = 0, MB_RESPONDER = 1 } mb_role;
typedef enum {
    MB_ORDERED = 0, /* each direction needs every message, in order */
    /* The same with one state for both. In standard Noise two messages that cross would share a
     * keystream, so the handshake's turns go on, and to send out of turn is MB_BAD_STATE. */
    MB_HALF_DUPLEX = 1,
    MB_DATAGRAM = 3,            /* each message has a nonce, and may be lost or late */
    MB_UNSAFE_OUT_OF_ORDER = 2, /* the bytes of MB_DATAGRAM, but it accepts replays */
    MB_UNSAFE_HALF_DUPLEX = 4   /* the bytes of MB_HALF_DUPLEX, but it keeps no turns */
} mb_mode;

/* Both parties must use the same dialect. Those that you do not name are not linked. */
typedef struct mb_dialect mb_dialect;
extern const mb_dialect mb_dialect_iotdisco, mb_dialect_lite;
#ifndef MB_XOODOO_ONLY
extern const mb_dialect mb_dialect_spec, mb_dialect_libdisco, mb_dialect_disco_c,
    mb_dialect_disco_rs;
/* Standard Noise, revision 34, in two of its suites. */
extern const mb_dialect mb_dialect_25519_chachapoly_sha256, mb_dialect_25519_chachapoly_blake2s;
#endif

typedef struct { /* private */
    uint32_t lanes[MB_STATE_WORDS];
    const mb_dialect *dialect;
    uint8_t position, begin, role, operation;
} mb_strobe;

typedef struct { /* private */
    uint8_t key[MB_KEY_BYTES], nonce[8], chaining_key[MB_HASH_BYTES], hash[MB_HASH_BYTES];
    const mb_dialect *dialect;
    bool has_split;
} mb_noise_state;

typedef union { /* private */
    mb_strobe strobe;
#ifndef MB_XOODOO_ONLY
    mb_noise_state noise;
#endif
} mb_state;

/* Erases memory in a way that the compiler cannot drop. Use it on an abandoned handshake,
 * a finished channel and a retired key. */
void mb_wipe(void *memory, size_t length);

/* Randomness. */

/* Fills `out` with secret, uniformly random bytes, or returns false. */
typedef bool (*mb_random_fn)(void *context, uint8_t *out, size_t length);

/* A generator, for a device whose entropy is slow or comes only once. Seed it with at least
 * MB_KEY_BYTES of entropy that is new on every boot, then pass mb_generator_random as the callback
 * and the generator as its context. Never copy one. It ratchets after each request, so a stolen
 * state does not reveal earlier output. A wiped generator fails. */
typedef struct { /* private */
    mb_strobe strobe;
} mb_generator;

/* MB_BAD_ARGUMENT if there is too little entropy, or the dialect is not one of Disco's. So is
 * iotdisco, whose ratchet erases too little: lite has the same permutation. */
MB_MUST_CHECK
mb_status mb_generator_seed(mb_generator *generator, const mb_dialect *dialect,
                            const uint8_t *entropy, size_t length);
/* An mb_random_fn. */
MB_MUST_CHECK
bool mb_generator_random(void *generator, uint8_t *out, size_t length);

/* X25519 (RFC 7748), the bare function: a low-order point gives zeros. Handshakes and boxes refuse
 * such a point, and other uses can ask mb_has_large_order. */

typedef struct {
    uint8_t secret[MB_KEY_BYTES];
    uint8_t public_key[MB_KEY_BYTES];
} mb_keypair;

/* The scalar is clamped, and bit 255 of the point ignored. `out` may be either input. */
void mb_x25519(uint8_t out[MB_KEY_BYTES], const uint8_t scalar[MB_KEY_BYTES],
               const uint8_t point[MB_KEY_BYTES]);
/* The public key of `scalar`, in less than half the time. */
void mb_x25519_base(uint8_t out[MB_KEY_BYTES], const uint8_t scalar[MB_KEY_BYTES]);
/* Takes MB_KEY_BYTES from `random`. */
MB_MUST_CHECK
mb_status mb_keypair_generate(mb_keypair *pair, mb_random_fn random, void *context);
/* False for the keys whose every shared secret is zero, in any encoding. */
MB_MUST_CHECK
bool mb_has_large_order(const uint8_t key[MB_KEY_BYTES]);

typedef struct { /* private */
    uint32_t words[8];
} mb_fe;

typedef struct { /* private: x = e / g and y = h / f on the Edwards curve */
    mb_fe e, f, g, h;
} mb_point;

typedef struct { /* private: (y + x) / 2, (y - x) / 2 and d x y of eight Edwards points */
    mb_fe half_sum[8], half_difference[8], dxy[8];
} mb_table;

/* A public key that is known when the firmware is built, with a table that makes its X25519 as
 * fast as mb_x25519_base. `mirrorball header --pin NAME=KEY` prints one, to be kept in flash. */
typedef struct {
    uint8_t public_key[MB_KEY_BYTES];
    mb_table table;
} mb_pinned_key;

/* mb_x25519 of the key's `public_key`. */
void mb_x25519_pinned(uint8_t out[MB_KEY_BYTES], const uint8_t scalar[MB_KEY_BYTES],
                      const mb_pinned_key *key);

/* Ed25519 (RFC 8032). docs/signatures.md says exactly which signatures are accepted. */

#define MB_SIGNATURE_BYTES 64

/* Not an X25519 key. To sign with a public key that is not the seed's would reveal the secret, so
 * a pair that the next two functions did not fill is MB_BAD_ARGUMENT. */
typedef struct {
    uint8_t seed[MB_KEY_BYTES];
    uint8_t public_key[MB_KEY_BYTES];
    uint8_t binding[MB_KEY_BYTES]; /* private, and secret */
} mb_ed25519_keypair;

/* `seed` may be the pair's own. */
void mb_ed25519_keypair_from_seed(mb_ed25519_keypair *pair, const uint8_t seed[MB_KEY_BYTES]);
/* Takes MB_KEY_BYTES from `random`. */
MB_MUST_CHECK
mb_status mb_ed25519_keypair_generate(mb_ed25519_keypair *pair, mb_random_fn random, void *context);

/* The text is read twice, and must not change meanwhile: that too can reveal the secret. */
MB_MUST_CHECK
mb_status mb_ed25519_sign(const mb_ed25519_keypair *pair, const uint8_t *text, size_t length,
                          uint8_t signature[MB_SIGNATURE_BYTES]);

/* MB_OK or MB_REJECTED. All verification takes its inputs to be public: its time depends on them,
 * and it does not erase the stack. */
MB_MUST_CHECK
mb_status mb_ed25519_verify(const uint8_t public_key[MB_KEY_BYTES], const uint8_t *text,
                            size_t length, const uint8_t signature[MB_SIGNATURE_BYTES]);

typedef struct { /* private */
    uint64_t words[8], block[16], length;
} mb_sha512;

typedef struct { /* private */
    mb_sha512 hash;
    uint8_t public_key[MB_KEY_BYTES], signature[MB_SIGNATURE_BYTES];
} mb_ed25519_verifier;

/* mb_ed25519_verify in pieces, for a text larger than RAM. Trust no piece until finishing gives
 * MB_OK. Finishing wipes the object, and after that the last two calls are MB_BAD_STATE. */
void mb_ed25519_verify_start(mb_ed25519_verifier *verifier, const uint8_t public_key[MB_KEY_BYTES],
                             const uint8_t signature[MB_SIGNATURE_BYTES]);
mb_status mb_ed25519_verify_add(mb_ed25519_verifier *verifier, const uint8_t *text, size_t length);
MB_MUST_CHECK
mb_status mb_ed25519_verify_finish(mb_ed25519_verifier *verifier);

typedef struct { /* private: a point made ready to be added, as Y + X, Y - X, 2Z and 2dT */
    mb_fe sum, difference, z, t;
} mb_addend;

typedef struct { /* private: a scalar, and its next digit that is not 0 */
    uint8_t scalar[32];
    int position, unread;
    uint8_t index; /* of the digit among the odd numbers */
    bool is_negative;
} mb_digits;

typedef struct mb_term { /* private: a scalar times a point, in a list */
    struct mb_term *next;
    mb_digits digits;
    mb_addend odd_multiples[4];
} mb_term;

/* One signature of a batch. Set the first four members. */
typedef struct {
    const uint8_t *public_key, *signature, *text;
    size_t length;
    bool is_valid;    /* the result */
    mb_term terms[2]; /* private: 1.1 KB to work in */
} mb_signed_text;

/* Sets each `is_valid` to whether mb_ed25519_verify gives MB_OK, and returns MB_REJECTED unless all
 * are true. It is faster than one at a time if all are valid, and slower if not. */
MB_MUST_CHECK
mb_status mb_ed25519_verify_batch(mb_signed_text *batch, size_t count);

/* The handshake. */

/* Whether to go on with the owner of a static key that has come in a message. It is asked once
 * that message has been read, so `payload` may hold a certificate. If not, the read is MB_REJECTED.
 * The pattern decides when the peer has proved that it owns the key: see `mirrorball analyze`. */
typedef bool (*mb_trust_fn)(void *context, const uint8_t key[MB_KEY_BYTES], const uint8_t *payload,
                            size_t length);
/* An mb_trust_fn that lets anyone be the peer, a man in the middle too. */
bool mb_unsafe_trust_anyone(void *context, const uint8_t key[MB_KEY_BYTES], const uint8_t *payload,
                            size_t length);

/* Set what you need by name, and leave the rest zero. `pattern`, `static_key`, `psks` and
 * `pinned_key` are not copied and must outlive the handshake. */
typedef struct {
    const char *pattern; /* an MB_PATTERN_ constant */
    const mb_dialect *dialect;
    mb_random_fn random;
    void *random_context;
    const uint8_t *prologue;
    size_t prologue_length;
    const mb_keypair *static_key;
    const uint8_t *psks; /* MB_KEY_BYTES for each psk token, in order */
    size_t psk_count;

    /* Whom you trust. If the pattern has the peer's static key in a pre-message, give that key in
     * one of the first two. If it comes in a message, give `trusts_peer`. */
    const uint8_t *remote_static;
    const mb_pinned_key *pinned_key;
    mb_trust_fn trusts_peer;
    void *trust_context;
    /* Unless NULL, this can refuse each of the peer's keys before any work is spent on it, such as
     * an ephemeral key that you have seen before. */
    bool (*accepts_key)(const uint8_t key[MB_KEY_BYTES]);

    mb_role role;
    /* A rejected message changes nothing, so a stray packet cannot end the handshake. It cannot
     * help with a message that has no tag, such as XX's first: any bytes pass for that. */
    bool survive_rejection;
    /* Leave `psks` and `psk_count` zero, and call mb_handshake_set_psk. */
    bool psk_comes_later;
    /* A psk does not key Disco's state, so what seems to be under the psk may be neither secret
     * nor authentic: NNpsk0's first payload, or IXpsk0's static key. Unless this is set, such a
     * payload or key is MB_WOULD_BE_CLEAR to write and MB_REJECTED to read, and a pattern with no
     * DH and no psk is MB_BAD_ARGUMENT. */
    bool unsafe_allow_cleartext;
    /* Accepts blank secrets, and public keys of low order. Anyone can compute what they give. */
    bool unsafe_allow_weak_keys;
} mb_config;

typedef struct mb_handshake { /* private */
    mb_config config; /* in which the psks are those that it has for the tokens to come */
    const char *tokens;
    void (*check_psk)(struct mb_handshake *handshake, const struct mb_handshake *before);
    uint8_t messages_done, psk_count, psks_left;
    bool is_keyed, is_one_way, has_remote_static;
    mb_keypair ephemeral;
    uint8_t remote_ephemeral[MB_KEY_BYTES], remote_static[MB_KEY_BYTES];
    mb_state state;
} mb_handshake;

/* MB_BAD_ARGUMENT unless the pattern is valid, and `config` has all that it needs and no remote
 * key, psk or `trusts_peer` that it would ignore. */
MB_MUST_CHECK
mb_status mb_handshake_init(mb_handshake *handshake, const mb_config *config);

/* The same for a pattern with an ephemeral key in a pre-message, such as XXfallback. Each of the
 * last two is NULL unless the pattern has it there. */
MB_MUST_CHECK
mb_status mb_handshake_init_fallback(mb_handshake *handshake, const mb_config *config,
                                     const mb_keypair *ephemeral, const uint8_t *remote_ephemeral);

/* Each party writes and reads in the pattern's order, and anything else is MB_BAD_STATE. On MB_OK
 * the last argument receives the length of the output. MB_REJECTED wipes the handshake, unless it
 * was told to survive. */
MB_MUST_CHECK
mb_status mb_handshake_write(mb_handshake *handshake, const uint8_t *payload, size_t length,
                             uint8_t *message, size_t capacity, size_t *message_length);
MB_MUST_CHECK
mb_status mb_handshake_read(mb_handshake *handshake, const uint8_t *message, size_t length,
                            uint8_t *payload, size_t capacity, size_t *payload_length);

/* The length of the next message, whoever sends it, with a payload of `payload_length` bytes.
 * MB_BAD_STATE if there is none, and MB_BAD_ARGUMENT if it would be too long. */
MB_MUST_CHECK
mb_status mb_handshake_next_size(const mb_handshake *handshake, size_t payload_length,
                                 size_t *message_length);

/* Sets MB_KEY_BYTES for each psk token that is still to come. They are not copied.
 *
 * With mb_config.psk_comes_later, a write or a read that reaches a psk that it lacks returns
 * MB_NEEDS_PSK. All that it has changed is mb_handshake_remote_static, so look that key up, call
 * this, and repeat the call. It asks again if this failed, or if another static key comes. */
mb_status mb_handshake_set_psk(mb_handshake *handshake, const uint8_t *psks);
size_t mb_handshake_psks_to_come(const mb_handshake *handshake);

/* True from the last message until the split. */
bool mb_handshake_is_complete(const mb_handshake *handshake);

/* These copy out the peer's static key, and our ephemeral key to fall back with. They are
 * MB_BAD_STATE until there is one, and once a split or a rejection has wiped the handshake. */
MB_MUST_CHECK
mb_status mb_handshake_remote_static(const mb_handshake *handshake, uint8_t key[MB_KEY_BYTES]);
MB_MUST_CHECK
mb_status mb_handshake_ephemeral(const mb_handshake *handshake, mb_keypair *pair);

/* For channel binding. Call it once the handshake is complete, before splitting. */
MB_MUST_CHECK
mb_status mb_handshake_hash(const mb_handshake *handshake, uint8_t hash[MB_HASH_BYTES]);

/* Batches, for a gateway. On x86-64 with AVX2 they take four X25519s at once. */

/* 4 where the AVX2 code runs, and 1 where a batch is only a loop. */
unsigned mb_batch_width(void);

typedef struct {
    uint8_t *out;
    const uint8_t *scalar, *point;
} mb_x25519_job;

/* mb_x25519 of each job. An `out` may be its own job's input, but must not overlap another's. */
void mb_x25519_batch(const mb_x25519_job *jobs, size_t count);

typedef struct { /* the arguments of mb_handshake_write or mb_handshake_read, and its results */
    mb_handshake *handshake;
    const uint8_t *in;
    size_t length;
    uint8_t *out;
    size_t capacity;
    size_t out_length; /* set only on MB_OK */
    mb_status status;
} mb_handshake_job;

/* Each job ends as if the single calls had been made in order, whatever becomes of the others. Any
 * patterns, dialects and roles may be mixed. A job waits for an earlier one with which it shares a
 * handshake, or a buffer that either writes. Only the calls of `trusts_peer` and `accepts_key`
 * may change their order. */
void mb_handshake_write_batch(mb_handshake_job *jobs, size_t count);
void mb_handshake_read_batch(mb_handshake_job *jobs, size_t count);

/* Transport. */

#define MB_REPLAY_WINDOW 128

/* Where one channel or handshake is kept through sleep or a power cut. Both callbacks return false
 * if they fail. `write` replaces the bytes, and returns only once they would outlast a reset.
 *
 * A call whose storage fails, or has passed to another channel, returns MB_NO_STORAGE. It wipes the
 * object and its output, as a power cut would. */
typedef struct {
    bool (*read)(void *context, uint8_t *out, size_t length);
    bool (*write)(void *context, const uint8_t *in, size_t length);
    void *context;
    uint32_t reserve; /* see mb_channel_checkpoint */
} mb_storage;

typedef struct mb_channel { /* private */
    mb_state by_sender[2];
    uint64_t next_nonce[2], reserved_below;
    uint8_t seen[MB_REPLAY_WINDOW / 8];
    const mb_dialect *dialect;
    bool (*renew_checkpoint)(struct mb_channel *channel);
    mb_storage storage;
    uint8_t stored_checksum[4], role, mode, senders;
    bool has_checkpoint;
} mb_channel;

/* Opens the channel and wipes the handshake, which must be complete. */
MB_MUST_CHECK
mb_status mb_handshake_split(mb_handshake *handshake, mb_mode mode, mb_channel *channel);

/* A message is MB_TAG_BYTES longer than its payload. Input and output may be the same buffer,
 * but must not otherwise overlap. A wrong tag zeroes the output. MB_REJECTED wipes a Disco channel
 * that has no nonces, and leaves any other as it was. */
MB_MUST_CHECK
mb_status mb_channel_seal(mb_channel *channel, const uint8_t *payload, size_t length,
                          uint8_t *message, size_t capacity, size_t *message_length);
MB_MUST_CHECK
mb_status mb_channel_open(mb_channel *channel, const uint8_t *message, size_t length,
                          uint8_t *payload, size_t capacity, size_t *payload_length);

/* For the modes with nonces. The nonce is not in the message: send it alongside. Those that you
 * send must increase, and UINT64_MAX is reserved. MB_DATAGRAM accepts each once, and only while it
 * is less than MB_REPLAY_WINDOW below the highest that it has accepted. In these modes the two
 * calls above take the nonce after the highest so far. */
MB_MUST_CHECK
mb_status mb_channel_seal_at(mb_channel *channel, uint64_t nonce, const uint8_t *payload,
                             size_t length, uint8_t *message, size_t capacity,
                             size_t *message_length);
MB_MUST_CHECK
mb_status mb_channel_open_at(mb_channel *channel, uint64_t nonce, const uint8_t *message,
                             size_t length, uint8_t *payload, size_t capacity,
                             size_t *payload_length);

/* The lowest nonce that mb_channel_seal_at would take. */
uint64_t mb_channel_next_nonce(const mb_channel *channel);

/* Replaces the key of what `sender` sends. In half-duplex there is only one. */
MB_MUST_CHECK
mb_status mb_channel_rekey(mb_channel *channel, mb_role sender);

/* Sleep. A saved state is versioned and checksummed, and has no pointers. It holds keys in clear.
 * Restoring refuses one that is damaged, or of another dialect, with MB_REJECTED, and then wipes
 * the object. docs/links.md gives the bytes. */

#define MB_SAVED_CHANNEL_BYTES (49 + (8 * MB_STATE_WORDS))
#define MB_SAVED_HANDSHAKE_BYTES (144 + (4 * MB_STATE_WORDS))

/* An mb_storage's callbacks for memory that outlasts sleep, such as FRAM. `memory` has room for the
 * saved state, and so must the storage of any other kind. */
bool mb_read_memory(void *memory, uint8_t *out, size_t length);
bool mb_write_memory(void *memory, const uint8_t *in, size_t length);

/* Saving moves the channel to the storage, and restoring moves it back and erases the storage. So
 * there are never two copies that could use one nonce. */
MB_MUST_CHECK
mb_status mb_channel_save(mb_channel *channel, const mb_storage *storage);
MB_MUST_CHECK
mb_status mb_channel_restore(mb_channel *channel, const mb_dialect *dialect,
                             const mb_storage *storage);

/* For a power cut, in the modes with nonces. From this call on, the channel keeps a copy in the
 * storage that is safe to restore at any moment, and so does a channel that is restored from it.
 * It writes whenever it opens a message or rekeys, and when it has sealed the next `reserve`
 * nonces, which the copy skips. Such a channel needs no saving: that, or a second call of this, is
 * MB_BAD_STATE. */
MB_MUST_CHECK
mb_status mb_channel_checkpoint(mb_channel *channel, const mb_storage *storage);

/* As a channel is saved, so is a handshake between its messages. `config` is as for
 * mb_handshake_init, but needs no prologue. One with another pattern, role or static key is
 * MB_REJECTED. */
MB_MUST_CHECK
mb_status mb_handshake_save(mb_handshake *handshake, const mb_storage *storage);
MB_MUST_CHECK
mb_status mb_handshake_restore(mb_handshake *handshake, const mb_config *config,
                               const mb_storage *storage);

/* NaCl's box, with the bytes of libsodium's crypto_box_easy: MB_TAG_BYTES, then the ciphertext. */

#define MB_BOX_NONCE_BYTES 24

typedef struct { /* private */
    uint8_t bytes[MB_KEY_BYTES];
    bool is_ready;
} mb_box_key;

/* The key that we share with one peer, for any number of boxes in both directions. Wipe it when you
 * have finished. A public key of low order is MB_REJECTED. After that, or after a wipe, the
 * calls below are MB_BAD_STATE. */
MB_MUST_CHECK
mb_status mb_box_prepare(mb_box_key *key, const uint8_t secret[MB_KEY_BYTES],
                         const uint8_t public_key[MB_KEY_BYTES]);

/* Sealing draws the nonce: send it beside the box. The text may start exactly MB_TAG_BYTES into
 * the box, but must not otherwise overlap it. MB_REJECTED writes nothing. */
MB_MUST_CHECK
mb_status mb_box_seal(const mb_box_key *key, mb_random_fn random, void *context,
                      uint8_t nonce[MB_BOX_NONCE_BYTES], const uint8_t *text, size_t length,
                      uint8_t *box, size_t capacity, size_t *box_length);
MB_MUST_CHECK
mb_status mb_box_open(const mb_box_key *key, const uint8_t nonce[MB_BOX_NONCE_BYTES],
                      const uint8_t *box, size_t length, uint8_t *text, size_t capacity,
                      size_t *text_length);

/* For a peer that expects nonces of some form. If the two parties, between them, ever seal twice
 * with one nonce, both texts are revealed and boxes can be forged. */
MB_MUST_CHECK
mb_status mb_box_unsafe_seal_at(const mb_box_key *key, const uint8_t nonce[MB_BOX_NONCE_BYTES],
                                const uint8_t *text, size_t length, uint8_t *box, size_t capacity,
                                size_t *box_length);

/* Strobe's own operations, over the Strobe of one of Disco's dialects. */

typedef enum {
    MB_STROBE_AD = 2,        /* in */
    MB_STROBE_KEY = 6,       /* in */
    MB_STROBE_PRF = 7,       /* out */
    MB_STROBE_SEND_CLR = 10, /* in */
    MB_STROBE_RECV_CLR = 11, /* in */
    MB_STROBE_SEND_ENC = 14, /* in and out, which may be the same buffer */
    MB_STROBE_RECV_ENC = 15, /* likewise. Trust its output only once RECV_MAC has passed. */
    MB_STROBE_SEND_MAC = 12, /* out */
    MB_STROBE_RECV_MAC = 13, /* in, whole */
    MB_STROBE_RATCHET = 4,   /* neither */
    MB_STROBE_META = 16,     /* add this for the operation's meta form */
    MB_STROBE_MORE = 128,    /* add this to continue the operation before */
    /* Add this to RECV_MAC for a peer whose tags are shorter than MB_TAG_BYTES. */
    MB_STROBE_UNSAFE_SHORT_TAG = 64
} mb_strobe_operation;

/* MB_BAD_ARGUMENT if the dialect is not one of Disco's. Wipe the object when you have finished. */
MB_MUST_CHECK
mb_status mb_strobe_start(mb_strobe *strobe, const mb_dialect *dialect, const uint8_t *protocol,
                          size_t length);
/* The buffer that an operation does not use must be NULL. A wrong or short tag is MB_REJECTED,
 * and wipes the object. */
MB_MUST_CHECK
mb_status mb_strobe_run(mb_strobe *strobe, unsigned operation, const uint8_t *in, uint8_t *out,
                        size_t length);

#ifndef MB_XOODOO_ONLY

/* Disco's symmetric toolbox, with libdisco's bytes. A key has at least MB_MIN_KEY_BYTES, and
 * MB_REJECTED releases no plaintext. */

#define MB_MIN_KEY_BYTES 16
#define MB_NONCE_BYTES 24

/* `out_length` is at least MB_HASH_BYTES. A longer hash begins with the shorter one. The two
 * buffers may overlap. */
MB_MUST_CHECK
mb_status mb_hash(const uint8_t *data, size_t length, uint8_t *out, size_t out_length);

/* mb_hash in pieces, for data larger than RAM. Finishing wipes the object, and after that the other
 * two calls are MB_BAD_STATE. */
void mb_hash_start(mb_strobe *hash);
MB_MUST_CHECK
mb_status mb_hash_add(mb_strobe *hash, const uint8_t *data, size_t length);
MB_MUST_CHECK
mb_status mb_hash_finish(mb_strobe *hash, uint8_t *out, size_t out_length);

/* Fills `out` with keys. A longer output begins with the shorter one. `out` may overlap `key`. */
MB_MUST_CHECK
mb_status mb_derive_keys(const uint8_t *key, size_t key_length, uint8_t *out, size_t out_length);

/* The protected form is the text and then MB_TAG_BYTES. */
MB_MUST_CHECK
mb_status mb_protect_integrity(const uint8_t *key, size_t key_length, const uint8_t *text,
                               size_t length, uint8_t *out, size_t capacity, size_t *out_length);
MB_MUST_CHECK
mb_status mb_verify_integrity(const uint8_t *key, size_t key_length, const uint8_t *message,
                              size_t length, uint8_t *out, size_t capacity, size_t *out_length);

typedef struct {
    const uint8_t *key;
    size_t key_length;
    const uint8_t *ad; /* NULL for none, which differs from an empty one */
    size_t ad_length;
} mb_cipher;

/* The ciphertext is MB_NONCE_BYTES + MB_TAG_BYTES longer than the text. */
MB_MUST_CHECK
mb_status mb_encrypt(const mb_cipher *cipher, mb_random_fn random, void *context,
                     const uint8_t *text, size_t length, uint8_t *out, size_t capacity,
                     size_t *out_length);
MB_MUST_CHECK
mb_status mb_decrypt(const mb_cipher *cipher, const uint8_t *message, size_t length, uint8_t *out,
                     size_t capacity, size_t *out_length);

/* The Julia Key Agreement, on ristretto255. Each party knows the other's static key beforehand.
 *
 *     initiator, P1                        responder, P2
 *     mb_jka_prepare                       mb_jka_prepare
 *     mb_jka_open      -> opening ->       mb_jka_reply
 *     mb_jka_finish    <-  reply  <-
 *                      -> message ->       mb_jka_accept
 *
 * Read docs/jka.md before you choose P06, or put a secret in the first payload. */

typedef enum { MB_JKA_P04 = 4, MB_JKA_P06 = 6 } mb_jka_variant;

typedef struct { /* not an X25519 key */
    uint8_t secret[MB_KEY_BYTES];
    uint8_t public_key[MB_KEY_BYTES];
} mb_jka_keypair;

/* Takes 64 bytes from `random`. */
MB_MUST_CHECK
mb_status mb_jka_keypair_generate(mb_jka_keypair *pair, mb_random_fn random, void *context);

/* `static_key` is not copied and must outlive the run. */
typedef struct {
    mb_jka_variant variant;
    mb_role role;
    mb_random_fn random;
    void *random_context;
    const mb_jka_keypair *static_key;
    const uint8_t *remote_static;
} mb_jka_config;

typedef struct { /* private */
    mb_state state;
    mb_point remote_term;
    mb_jka_keypair ephemeral;
    uint8_t tweak[MB_KEY_BYTES], commitment[MB_HASH_BYTES];
    const mb_jka_keypair *static_key;
    uint8_t variant, next_step;
} mb_jka;

/* The pre-handshake: all that can be done before the peer speaks. Its result serves one run, so
 * never copy it. An invalid `remote_static` is MB_BAD_ARGUMENT. */
MB_MUST_CHECK
mb_status mb_jka_prepare(mb_jka *jka, const mb_jka_config *config);

/* The first two messages. A call out of the order above is MB_BAD_STATE. */
MB_MUST_CHECK
mb_status mb_jka_open(mb_jka *jka, uint8_t opening[MB_HASH_BYTES]);
MB_MUST_CHECK
mb_status mb_jka_reply(mb_jka *jka, const uint8_t opening[MB_HASH_BYTES],
                       uint8_t reply[MB_KEY_BYTES]);

/* The message is MB_KEY_BYTES + MB_TAG_BYTES longer than its payload, and the two must not overlap.
 * MB_OK opens an MB_ORDERED channel and, unless it is NULL, fills `session_key`. MB_OK and
 * MB_REJECTED wipe `jka`. P2 is authenticated to P1 only by the first message that P1 opens. */
MB_MUST_CHECK
mb_status mb_jka_finish(mb_jka *jka, const uint8_t reply[MB_KEY_BYTES], const uint8_t *payload,
                        size_t length, uint8_t *message, size_t capacity, size_t *message_length,
                        mb_channel *channel, uint8_t *session_key);
MB_MUST_CHECK
mb_status mb_jka_accept(mb_jka *jka, const uint8_t *message, size_t length, uint8_t *payload,
                        size_t capacity, size_t *payload_length, mb_channel *channel,
                        uint8_t *session_key);

#endif

#ifdef __cplusplus
}
#endif
#endif
