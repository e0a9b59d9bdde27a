#include "link.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/random.h>
#include <sys/socket.h>

void require(bool condition, const char *problem) {
    if (!condition) {
        (void)fprintf(stderr, "%s\n", problem);
        exit(1);
    }
}

void seed(mb_generator *generator) {
    uint8_t entropy[MB_KEY_BYTES];
    require(getentropy(entropy, sizeof entropy) == 0, "there is no entropy");
    require(mb_generator_seed(generator, DIALECT, entropy, sizeof entropy) == MB_OK, "no seed");
    mb_wipe(entropy, sizeof entropy);
}

struct sockaddr_in loopback(uint16_t port) {
    const struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    return address;
}

void send_message(int link, const uint8_t *message, size_t length) {
    const uint16_t header = htons((uint16_t)length);
    require(send(link, &header, sizeof header, 0) == sizeof header &&
                send(link, message, length, 0) == (ssize_t)length,
            "the link is closed");
}

size_t receive_message(int link, uint8_t message[LONGEST_MESSAGE]) {
    uint16_t header = 0;
    require(recv(link, &header, sizeof header, MSG_WAITALL) == sizeof header, "the link is closed");
    const size_t length = ntohs(header);
    require(length <= LONGEST_MESSAGE, "the message is too long");
    require(recv(link, message, length, MSG_WAITALL) == (ssize_t)length, "the link is closed");
    return length;
}
