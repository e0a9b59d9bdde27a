/* Standard Noise's symmetric state (revision 34, sections 5.1 and 5.2), with ChaChaPoly. */
#include "bytes.h"
#include "chachapoly.h"
#include "dialect.h"
#include "secrecy.h"

#ifndef MB_XOODOO_ONLY

enum { INNER_PAD = 0x36, OUTER_PAD = 0x5c };

static MB_NOINLINE void mix_hash(mb_noise_state *noise, const uint8_t *data, size_t length) {
    mb_digest digest;
    mb_digest_start(&digest, noise->dialect->noise_hash);
    mb_digest_add(&digest, noise->hash, sizeof noise->hash);
    mb_digest_add(&digest, data, length);
    mb_digest_finish(&digest, noise->hash);
}

static void start_padded(mb_digest *digest, const mb_hash_function *function, const uint8_t *key,
                         uint8_t pad) {
    mb_digest_start(digest, function);
    for (size_t i = 0; i < MB_BLOCK_BYTES; i++) {
        digest->block[i] = pad ^ (i < MB_HASH_BYTES ? key[i] : 0);
    }
    digest->filled = MB_BLOCK_BYTES;
}

/* `out` may be `data`, but not `key`. */
static void hmac(const mb_hash_function *function, const uint8_t *key, const uint8_t *data,
                 size_t length, uint8_t *out) {
    mb_digest digest;
    start_padded(&digest, function, key, INNER_PAD);
    mb_digest_add(&digest, data, length);
    mb_digest_finish(&digest, out);
    start_padded(&digest, function, key, OUTER_PAD);
    mb_digest_add(&digest, out, MB_HASH_BYTES);
    mb_digest_finish(&digest, out);
}

/* HKDF with `outputs` outputs. The first is the new chaining key, the last is the new key, and one
 * between them is mixed into the hash. */
static MB_NOINLINE void derive(mb_noise_state *noise, const uint8_t *material, size_t length,
                               uint8_t outputs) {
    const mb_hash_function *function = noise->dialect->noise_hash;
    uint8_t key[MB_HASH_BYTES];
    uint8_t block[MB_HASH_BYTES + 1] = {1};
    hmac(function, noise->chaining_key, material, length, key);
    hmac(function, key, block, 1, block);
    mb_copy(noise->chaining_key, block, MB_HASH_BYTES);
    for (uint8_t counter = 2; counter <= outputs; counter++) {
        block[MB_HASH_BYTES] = counter;
        hmac(function, key, block, sizeof block, block);
        if (counter != outputs) {
            mix_hash(noise, block, MB_HASH_BYTES);
        }
    }
    mb_copy(noise->key, block, MB_KEY_BYTES);
    mb_wipe(noise->nonce, sizeof noise->nonce);
}

static void noise_start(mb_state *state, const mb_dialect *dialect, const char *pattern_name,
                        size_t length) {
    static const char prefix[] = "Noise_";
    static const char suite[] = "_25519_ChaChaPoly_";
    mb_noise_state *noise = &state->noise;
    mb_digest digest;
    mb_wipe(noise, sizeof *noise);
    noise->dialect = dialect;
    mb_digest_start(&digest, dialect->noise_hash);
    mb_digest_add(&digest, prefix, sizeof prefix - 1);
    mb_digest_add(&digest, pattern_name, length);
    mb_digest_add(&digest, suite, sizeof suite - 1);
    for (const char *next = dialect->noise_hash->name; *next != '\0'; next++) {
        mb_digest_add(&digest, next, 1);
    }
    if (digest.blocks == 0 && digest.filled <= MB_HASH_BYTES) {
        mb_copy(noise->hash, digest.block, digest.filled); /* a short name is not hashed */
    } else {
        mb_digest_finish(&digest, noise->hash);
    }
    mb_copy(noise->chaining_key, noise->hash, MB_HASH_BYTES);
}

static void noise_mix(mb_state *state, mb_mixing how, const uint8_t *data, size_t length) {
    if (how == MB_MIX_KEY || how == MB_MIX_PSK) {
        derive(&state->noise, data, length, how == MB_MIX_KEY ? 2 : 3);
    } else {
        mix_hash(&state->noise, data, length);
    }
    mb_wipe_symmetric_stack();
}

/* In the handshake the associated data is the hash, and in transport there is none. */
static void tag_of(const mb_noise_state *noise, const uint8_t *ciphertext, size_t length,
                   uint8_t *tag) {
    const size_t ad_length = noise->has_split ? 0 : sizeof noise->hash;
    mb_chachapoly_tag(noise->key, noise->nonce, noise->hash, ad_length, ciphertext, length, tag);
}

static void end_field(mb_noise_state *noise, const uint8_t *sealed, size_t length) {
    if (!noise->has_split) {
        mix_hash(noise, sealed, length + MB_TAG_BYTES);
    }
    unsigned carry = 1;
    for (size_t i = sizeof noise->nonce; i-- > 0; carry >>= 8) {
        carry += noise->nonce[i];
        noise->nonce[i] = (uint8_t)carry;
    }
}

static MB_NOINLINE void seal(mb_noise_state *noise, const uint8_t *in, size_t length,
                             uint8_t *out) {
    mb_chacha20(noise->key, noise->nonce, in, length, out);
    tag_of(noise, out, length, out + length);
    end_field(noise, out, length);
}

static void noise_seal(mb_state *state, const uint8_t *in, size_t length, uint8_t *out) {
    seal(&state->noise, in, length, out);
    mb_wipe_symmetric_stack();
}

/* Only a channel may open in place, and it does not hash what it has overwritten. */
static MB_NOINLINE bool unseal(mb_noise_state *noise, const uint8_t *in, size_t length,
                               uint8_t *out) {
    uint8_t tag[MB_TAG_BYTES];
    tag_of(noise, in, length, tag);
    unsigned is_right = mb_are_equal(tag, in + length, sizeof tag);
    MB_DECLASSIFY(is_right);
    if (is_right == 0) {
        mb_wipe(out, length);
        return false;
    }
    mb_chacha20(noise->key, noise->nonce, in, length, out);
    end_field(noise, in, length);
    return true;
}

static bool noise_open(mb_state *state, const uint8_t *in, size_t length, uint8_t *out) {
    const bool is_authentic = unseal(&state->noise, in, length, out);
    mb_wipe_symmetric_stack();
    return is_authentic;
}

static void noise_hash(mb_state *state, uint8_t hash[MB_HASH_BYTES]) {
    mb_copy(hash, state->noise.hash, MB_HASH_BYTES);
}

static void noise_split(mb_state *state, unsigned sender, mb_mode mode) {
    mb_noise_state *noise = &state->noise;
    (void)mode;
    derive(noise, NULL, 0, sender == MB_INITIATOR ? 1 : 2);
    mb_wipe(noise->chaining_key, sizeof noise->chaining_key);
    mb_wipe(noise->hash, sizeof noise->hash);
    noise->has_split = true;
    mb_wipe_symmetric_stack();
}

static void noise_set_nonce(mb_state *state, const uint8_t big_endian[8]) {
    mb_copy(state->noise.nonce, big_endian, sizeof state->noise.nonce);
}

static MB_NOINLINE void rekey(mb_noise_state *noise) {
    static const uint8_t reserved[8] = {0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff};
    uint8_t next[MB_KEY_BYTES] = {0};
    mb_chacha20(noise->key, reserved, next, sizeof next, next);
    mb_copy(noise->key, next, sizeof next);
}

static void noise_rekey(mb_state *state) {
    rekey(&state->noise);
    mb_wipe_symmetric_stack();
}

static const mb_symmetric standard = {noise_start, noise_mix,   noise_seal,      noise_open,
                                      noise_hash,  noise_split, noise_set_nonce, noise_rekey};

const mb_dialect mb_dialect_25519_chachapoly_sha256 = {.id = 16,
                                                       .symmetric = &standard,
                                                       .noise_hash = &mb_sha256,
                                                       .ephemeral_keying = MB_E_ALWAYS_KEYS};

const mb_dialect mb_dialect_25519_chachapoly_blake2s = {.id = 18,
                                                        .symmetric = &standard,
                                                        .noise_hash = &mb_blake2s,
                                                        .ephemeral_keying = MB_E_ALWAYS_KEYS};

#endif
