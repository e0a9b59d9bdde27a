/* Disco's symmetric toolbox, with the bytes of libdisco's. */
#include "blank.h"
#include "buffers.h"
#include "bytes.h"
#include "dialect.h"
#include "strobe.h"

#ifndef MB_XOODOO_ONLY

#define CIPHER_OVERHEAD (MB_NONCE_BYTES + MB_TAG_BYTES)
#define START(strobe, name, data, length) start(strobe, name, sizeof(name) - 1, data, length)

static void start(mb_strobe *strobe, const char *name, size_t name_length, const uint8_t *data,
                  size_t length) {
    mb_strobe_init(strobe, &mb_plain_strobe);
    mb_strobe_more(strobe, name, name_length);
    mb_strobe_absorb(strobe, MB_OP_AD, data, length);
}

static mb_status finish(mb_strobe *strobe, bool succeeded) {
    mb_wipe(strobe, sizeof *strobe);
    return succeeded ? MB_OK : MB_REJECTED;
}

static bool is_key(const uint8_t *key, size_t length) {
    return key != NULL && length >= MB_MIN_KEY_BYTES && !mb_is_blank(key, length);
}

static bool has_room(size_t capacity, size_t length, size_t overhead) {
    return capacity >= overhead && capacity - overhead >= length;
}

void mb_hash_start(mb_strobe *hash) { START(hash, "DiscoHash", NULL, 0); }

mb_status mb_hash_add(mb_strobe *hash, const uint8_t *data, size_t length) {
    if (hash->dialect == NULL) {
        return MB_BAD_STATE;
    }
    if (!mb_is_buffer(data, length)) {
        return MB_BAD_ARGUMENT;
    }
    mb_strobe_more(hash, data, length);
    return MB_OK;
}

mb_status mb_hash_finish(mb_strobe *hash, uint8_t *out, size_t out_length) {
    if (hash->dialect == NULL) {
        return MB_BAD_STATE;
    }
    if (out == NULL || out_length < MB_HASH_BYTES) {
        return MB_BAD_ARGUMENT;
    }
    mb_strobe_prf(hash, out, out_length);
    return finish(hash, true);
}

mb_status mb_hash(const uint8_t *data, size_t length, uint8_t *out, size_t out_length) {
    if (!mb_is_buffer(data, length) || out == NULL || out_length < MB_HASH_BYTES) {
        return MB_BAD_ARGUMENT;
    }
    mb_strobe strobe;
    mb_hash_start(&strobe);
    mb_strobe_more(&strobe, data, length);
    return mb_hash_finish(&strobe, out, out_length);
}

mb_status mb_derive_keys(const uint8_t *key, size_t key_length, uint8_t *out, size_t out_length) {
    if (!is_key(key, key_length) || !mb_is_buffer(out, out_length)) {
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
    if (!mb_are_apart(text, length, out, length + MB_TAG_BYTES)) {
        return MB_BAD_ARGUMENT;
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
    if (!is_key(key, key_length) || !mb_is_buffer(message, length)) {
        return MB_BAD_ARGUMENT;
    }
    if (length < MB_TAG_BYTES) {
        return MB_REJECTED;
    }
    length -= MB_TAG_BYTES;
    if (capacity < length) {
        return MB_SHORT_BUFFER;
    }
    if (!mb_are_apart(message, length + MB_TAG_BYTES, out, length)) {
        return MB_BAD_ARGUMENT;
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
    return is_key(cipher->key, cipher->key_length) && mb_is_buffer(cipher->ad, cipher->ad_length);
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
    if (!mb_are_apart(text, length, out, length + CIPHER_OVERHEAD)) {
        return MB_BAD_ARGUMENT;
    }
    uint8_t nonce[MB_NONCE_BYTES];
    if (!mb_draw(random, context, nonce, sizeof nonce)) {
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
    if (!is_cipher(cipher) || !mb_is_buffer(message, length)) {
        return MB_BAD_ARGUMENT;
    }
    if (length < CIPHER_OVERHEAD) {
        return MB_REJECTED;
    }
    length -= CIPHER_OVERHEAD;
    if (capacity < length) {
        return MB_SHORT_BUFFER;
    }
    if (!mb_are_apart(message, length + CIPHER_OVERHEAD, out, length)) {
        return MB_BAD_ARGUMENT;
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
