/* What the example's sensor and gateway share: their packets, over UDP on this machine. */
#ifndef DATAGRAM_H
#define DATAGRAM_H

#include "link.h"

/* A packet is its kind, a nonce in eight big-endian bytes, and a message. */
enum { HELLO = 1, WELCOME = 2, READING = 3, RECEIPT = 4, HEADER_BYTES = 9, NUMBER_BYTES = 8 };

typedef struct {
    uint8_t kind;
    uint64_t nonce;
    uint8_t message[LONGEST_MESSAGE];
    size_t length;
} packet;

void store_number(uint8_t big_endian[NUMBER_BYTES], uint64_t number);

void send_packet(int link, const struct sockaddr_in *to, const packet *out);

/* Returns false if nothing came in time. A packet that is too short gets the kind 0. */
bool receive_packet(int link, int milliseconds, struct sockaddr_in *from, packet *in);

#endif
