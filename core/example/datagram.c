#include "datagram.h"

#include <poll.h>
#include <string.h>
#include <sys/socket.h>

void store_number(uint8_t big_endian[NUMBER_BYTES], uint64_t number) {
    for (size_t i = NUMBER_BYTES; i-- > 0; number >>= 8) {
        big_endian[i] = (uint8_t)number;
    }
}

void send_packet(int link, const struct sockaddr_in *to, const packet *out) {
    uint8_t bytes[HEADER_BYTES + LONGEST_MESSAGE] = {out->kind};
    store_number(bytes + 1, out->nonce);
    memcpy(bytes + HEADER_BYTES, out->message, out->length);
    /* A packet that cannot be sent is only one more that is lost. */
    (void)sendto(link, bytes, HEADER_BYTES + out->length, 0, (const struct sockaddr *)to,
                 sizeof *to);
}

bool receive_packet(int link, int milliseconds, struct sockaddr_in *from, packet *in) {
    struct pollfd waiting = {.fd = link, .events = POLLIN};
    if (poll(&waiting, 1, milliseconds) != 1) {
        return false;
    }
    uint8_t bytes[HEADER_BYTES + LONGEST_MESSAGE];
    socklen_t size = sizeof *from;
    const ssize_t length = recvfrom(link, bytes, sizeof bytes, 0, (struct sockaddr *)from, &size);
    *in = (packet){0};
    if (length >= HEADER_BYTES) {
        in->kind = bytes[0];
        for (int i = 1; i < HEADER_BYTES; i++) {
            in->nonce = (in->nonce << 8) | bytes[i];
        }
        in->length = (size_t)length - HEADER_BYTES;
        memcpy(in->message, bytes + HEADER_BYTES, in->length);
    }
    return true;
}
