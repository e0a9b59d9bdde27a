/* Prints a port and a new public key, accepts one NK handshake, and echoes one message. */
#include "link.h"

#include <sys/socket.h>

int main(void) {
    mb_generator generator;
    mb_keypair key;
    seed(&generator);
    require(mb_keypair_generate(&key, mb_generator_random, &generator) == MB_OK, "no key");
    const int link = accept(announce(SOCK_STREAM, key.public_key), NULL, NULL);

    const mb_config config = {.pattern = MB_PATTERN_NK,
                              .dialect = DIALECT,
                              .role = MB_RESPONDER,
                              .random = mb_generator_random,
                              .random_context = &generator,
                              .static_key = &key};
    mb_handshake handshake;
    mb_channel channel;
    uint8_t buffer[LONGEST_MESSAGE];
    require(mb_handshake_init(&handshake, &config) == MB_OK, "bad configuration");
    size_t length = receive_message(link, buffer);
    require(mb_handshake_read(&handshake, buffer, length, NULL, 0, &length) == MB_OK,
            "the client does not have this server's key");
    require(mb_handshake_write(&handshake, NULL, 0, buffer, sizeof buffer, &length) == MB_OK &&
                mb_handshake_split(&handshake, MB_ORDERED, &channel) == MB_OK,
            "cannot answer");
    send_message(link, buffer, length);

    length = receive_message(link, buffer);
    require(mb_channel_open(&channel, buffer, length, buffer, sizeof buffer, &length) == MB_OK,
            "the message is forged");
    require(mb_channel_seal(&channel, buffer, length, buffer, sizeof buffer, &length) == MB_OK,
            "cannot answer");
    send_message(link, buffer, length);
    mb_wipe(&channel, sizeof channel);
    mb_wipe(&key, sizeof key);
    mb_wipe(&generator, sizeof generator);
    return 0;
}
