/* Runs an NK handshake with the example's server, sends one message, and prints the answer. */
#include "link.h"

#include <stdio.h>
#include <string.h>

int main(int count, char **arguments) {
    require(count == 4, "usage: client PORT KEY TEXT");
    uint8_t server_key[MB_KEY_BYTES];
    mb_generator generator;
    read_key(server_key, arguments[2]);
    seed(&generator);
    const int link = connect_to(arguments[1]);

    const mb_config config = {.pattern = MB_PATTERN_NK,
                              .dialect = DIALECT,
                              .role = MB_INITIATOR,
                              .random = mb_generator_random,
                              .random_context = &generator,
                              .remote_static = server_key};
    mb_handshake handshake;
    mb_channel channel;
    uint8_t buffer[LONGEST_MESSAGE];
    size_t length = 0;
    require(mb_handshake_init(&handshake, &config) == MB_OK &&
                mb_handshake_write(&handshake, NULL, 0, buffer, sizeof buffer, &length) == MB_OK,
            "cannot start");
    send_message(link, buffer, length);
    length = receive_message(link, buffer);
    require(mb_handshake_read(&handshake, buffer, length, NULL, 0, &length) == MB_OK &&
                mb_handshake_split(&handshake, MB_ORDERED, &channel) == MB_OK,
            "this is not the server");

    require(mb_channel_seal(&channel, (const uint8_t *)arguments[3], strlen(arguments[3]), buffer,
                            sizeof buffer, &length) == MB_OK,
            "TEXT is too long");
    send_message(link, buffer, length);
    length = receive_message(link, buffer);
    require(mb_channel_open(&channel, buffer, length, buffer, sizeof buffer, &length) == MB_OK,
            "the answer is forged");
    printf("%.*s\n", (int)length, (const char *)buffer);
    mb_wipe(&channel, sizeof channel);
    mb_wipe(&generator, sizeof generator);
    return 0;
}
