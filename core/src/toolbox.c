/* Disco's symmetric toolbox, with the bytes of libdisco's. */
#include "bytes.h"
#include "strobe.h"

#ifndef MB_XOODOO_ONLY

#define CIPHER_OVERHEAD (MB_NONCE_BYTES + MB_TAG_BYTES)
#define START(strobe, name, data, length) start(strobe, name, sizeof(name) - 1, data, length)

static void start(mb_strobe *strobe, const char *name, size_t name_length, const uint8_t *data,
                  size_t length) {
    mb_strobe_init(strobe, &mb_dialect_spec);
    mb_strobe_more(strobe, name, name_length);
    mb_strobe_absorb(strobe, MB_OP_AD, data, length);
}

static mb_status finish(mb_strobe *strobe, bool succeeded) {
    mb_wipe(strobe, sizeof *strobe);
    return succeeded ? MB_OK : MB_REJECTED;
}

static bool is_key(const uint8_t *key, size_t length) {
    return key != NULL && length >= MB_MIN_KEY_BYTES;
}

static bool has_room(size_t capacity, size_t length, size_t overhead) {
    return capacity >= overhead && capacity - overhead >= length;
}

mb_status mb_hash(const uint8_t *data, size_t length, uint8_t *out, size_t out_length) {
    if (out_length < MB_HASH_BYTES) {
        return MB_BAD_ARGUMENT;
    }
    mb_strobe strobe;
    START(&strobe, "DiscoHash", data, length);
    mb_strobe_prf(&strobe, out, out_length);
    return finish(&strobe, true);
}

mb_status mb_derive_keys(const uint8_t *key, size_t key_length, uint8_t *out, size_t out_length) {
    if (!is_key(key, key_length)) {
        return MB_BAD_ARGUMENT;
    }
    mb_strobe strobe;
    START(&strobe, "DiscoKDF", key, key_length);
    mb_strobe_prf(&strobe, out, out_length);
    return finish(&strobe, true);
}

mb_status mb_protect_integrity(const uint8_t *key, size_t key_length, const uint8_t *text,
                               size_t length, uint8_t *out, size_t capacity, size_t *out_length) {
    if (!is_key(key, key_length)) {
        return MB_BAD_ARGUMENT;
    }
    if (!has_room(capacity, length, MB_TAG_BYTES)) {
        return MB_SHORT_BUFFER;
    }
    mb_strobe strobe;
    START(&strobe, "DiscoMAC", key, key_length);
    mb_strobe_absorb(&strobe, MB_OP_AD, text, length);
    mb_copy(out, text, length);
    mb_strobe_send_tag(&strobe, out + length);
    *out_length = length + MB_TAG_BYTES;
    return finish(&strobe, true);
}

mb_status mb_verify_integrity(const uint8_t *key, size_t key_length, const uint8_t *message,
                              size_t length, uint8_t *out, size_t capacity, size_t *out_length) {
    if (!is_key(key, key_length)) {
        return MB_BAD_ARGUMENT;
    }
    if (length < MB_TAG_BYTES) {
        return MB_REJECTED;
    }
    length -= MB_TAG_BYTES;
    if (capacity < length) {
        return MB_SHORT_BUFFER;
    }
    mb_strobe strobe;
    START(&strobe, "DiscoMAC", key, key_length);
    mb_strobe_absorb(&strobe, MB_OP_AD, message, length);
    const bool is_authentic = mb_strobe_check_tag(&strobe, message + length);
    if (is_authentic) {
        mb_copy(out, message, length);
        *out_length = length;
    }
    return finish(&strobe, is_authentic);
}

static bool is_cipher(const mb_cipher *cipher) {
    return is_key(cipher->key, cipher->key_length) &&
           (cipher->ad != NULL || cipher->ad_length == 0);
}

static void start_cipher(mb_strobe *strobe, const mb_cipher *cipher, const uint8_t *nonce) {
    if (cipher->ad == NULL) {
        START(strobe, "DiscoAE", cipher->key, cipher->key_length);
    } else {
        START(strobe, "DiscoAEAD", cipher->key, cipher->key_length);
        mb_strobe_absorb(strobe, MB_OP_AD, cipher->ad, cipher->ad_length);
    }
    mb_strobe_absorb(strobe, MB_OP_AD, nonce, MB_NONCE_BYTES);
}

mb_status mb_encrypt(const mb_cipher *cipher, mb_random_fn random, void *context,
                     const uint8_t *text, size_t length, uint8_t *out, size_t capacity,
                     size_t *out_length) {
    if (!is_cipher(cipher) || random == NULL) {
        return MB_BAD_ARGUMENT;
    }
    if (!has_room(capacity, length, CIPHER_OVERHEAD)) {
        return MB_SHORT_BUFFER;
    }
    uint8_t nonce[MB_NONCE_BYTES];
    if (!random(context, nonce, sizeof nonce)) {
        return MB_NO_RANDOMNESS;
    }
    mb_strobe strobe;
    start_cipher(&strobe, cipher, nonce);
    mb_copy(out, nonce, sizeof nonce);
    mb_wipe(nonce, sizeof nonce);
    mb_strobe_seal(&strobe, text, length, out + sizeof nonce);
    *out_length = length + CIPHER_OVERHEAD;
    return finish(&strobe, true);
}

mb_status mb_decrypt(const mb_cipher *cipher, const uint8_t *message, size_t length, uint8_t *out,
                     size_t capacity, size_t *out_length) {
    if (!is_cipher(cipher)) {
        return MB_BAD_ARGUMENT;
    }
    if (length < CIPHER_OVERHEAD) {
        return MB_REJECTED;
    }
    length -= CIPHER_OVERHEAD;
    if (capacity < length) {
        return MB_SHORT_BUFFER;
    }
    mb_strobe strobe;
    start_cipher(&strobe, cipher, message);
    const bool is_authentic = mb_strobe_open(&strobe, message + MB_NONCE_BYTES, length, out);
    if (is_authentic) {
        *out_length = length;
    }
    return finish(&strobe, is_authentic);
}

#endif
