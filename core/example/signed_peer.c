/* XX between two devices that have never met. Each sends the root's signature of its static key as
 * the payload beside that key, and accepts the other's key only with such a signature.
 *
 * Given no PORT, it listens, prints its port and key, and prints the text that arrives. */
#include "identity.h"
#include "link.h"

#include <stdio.h>
#include <string.h>
#include <sys/socket.h>

static void send_payload(int link, mb_handshake *handshake, const uint8_t *payload, size_t length) {
    uint8_t message[LONGEST_MESSAGE];
    require(mb_handshake_write(handshake, payload, length, message, sizeof message, &length) ==
                MB_OK,
            "cannot write");
    send_message(link, message, length);
}

static void receive_payload(int link, mb_handshake *handshake) {
    uint8_t message[LONGEST_MESSAGE];
    uint8_t payload[LONGEST_MESSAGE];
    size_t length = receive_message(link, message);
    require(mb_handshake_read(handshake, message, length, payload, sizeof payload, &length) ==
                MB_OK,
            "the handshake is forged, or the root key has not signed the peer's key");
}

/* The handshake shows that the peer holds the key, and the signature that the root trusts it. */
static bool is_signed_by(void *root, const uint8_t key[MB_KEY_BYTES], const uint8_t *signature,
                         size_t length) {
    return length == MB_SIGNATURE_BYTES &&
           mb_ed25519_verify(root, key, MB_KEY_BYTES, signature) == MB_OK;
}

static void open_channel(mb_channel *channel, int link, mb_role role, identity *own) {
    mb_generator generator;
    mb_handshake handshake;
    seed(&generator);
    const mb_config config = {.pattern = MB_PATTERN_XX,
                              .dialect = DIALECT,
                              .role = role,
                              .random = mb_generator_random,
                              .random_context = &generator,
                              .static_key = &own->static_key,
                              .trusts_peer = is_signed_by,
                              .trust_context = own->root};
    require(mb_handshake_init(&handshake, &config) == MB_OK, "bad configuration");
    if (role == MB_INITIATOR) {
        send_payload(link, &handshake, NULL, 0);
        receive_payload(link, &handshake);
        send_payload(link, &handshake, own->signature, MB_SIGNATURE_BYTES);
    } else {
        receive_payload(link, &handshake);
        send_payload(link, &handshake, own->signature, MB_SIGNATURE_BYTES);
        receive_payload(link, &handshake);
    }
    require(mb_handshake_split(&handshake, MB_ORDERED, channel) == MB_OK, "cannot split");
    mb_wipe(&generator, sizeof generator);
}

int main(int count, char **arguments) {
    require(count == 2 || count == 4, "usage: signed_peer IDENTITY [PORT TEXT]");
    identity own;
    require(read_file(arguments[1], &own, sizeof own) && own.version == IDENTITY_VERSION,
            "IDENTITY is not a file that enrol wrote");
    mb_channel channel;
    uint8_t buffer[LONGEST_MESSAGE];
    size_t length = 0;
    if (count == 4) {
        const int link = connect_to(arguments[2]);
        open_channel(&channel, link, MB_INITIATOR, &own);
        require(mb_channel_seal(&channel, (const uint8_t *)arguments[3], strlen(arguments[3]),
                                buffer, sizeof buffer, &length) == MB_OK,
                "TEXT is too long");
        send_message(link, buffer, length);
    } else {
        const int link = accept(announce(SOCK_STREAM, own.static_key.public_key), NULL, NULL);
        open_channel(&channel, link, MB_RESPONDER, &own);
        length = receive_message(link, buffer);
        require(mb_channel_open(&channel, buffer, length, buffer, sizeof buffer, &length) == MB_OK,
                "the message is forged");
        printf("%.*s\n", (int)length, (const char *)buffer);
    }
    mb_wipe(&channel, sizeof channel);
    mb_wipe(&own, sizeof own);
    return 0;
}
