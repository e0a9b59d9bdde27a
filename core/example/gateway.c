/* Prints a port and a new public key, and then each reading of one sensor, once.
 *
 * NK does not authenticate the sensor. A real gateway would use KK or IK, and keep a channel for
 * each key that it knows. */
#include "datagram.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

enum { LINGER_MILLISECONDS = 2000 };

static mb_generator generator;
static mb_keypair key;
/* Anyone can replay a hello, so a new channel is only `offered` until a reading comes through it.
 */
static mb_channel channel, offered;
static packet hello, welcome;
static uint8_t last_number[NUMBER_BYTES];

static bool greet(const packet *in) {
    if (in->length == hello.length && memcmp(in->message, hello.message, in->length) == 0) {
        return welcome.kind == WELCOME; /* the answer was lost, so it goes again */
    }
    const mb_config config = {.pattern = MB_PATTERN_NK,
                              .dialect = DIALECT,
                              .role = MB_RESPONDER,
                              .random = mb_generator_random,
                              .random_context = &generator,
                              .static_key = &key};
    mb_handshake handshake;
    size_t length = 0;
    require(mb_handshake_init(&handshake, &config) == MB_OK, "bad configuration");
    if (mb_handshake_read(&handshake, in->message, in->length, NULL, 0, &length) != MB_OK) {
        mb_wipe(&handshake, sizeof handshake);
        return false;
    }
    require(mb_handshake_write(&handshake, NULL, 0, welcome.message, LONGEST_MESSAGE,
                               &welcome.length) == MB_OK &&
                mb_handshake_split(&handshake, MB_DATAGRAM, &offered) == MB_OK,
            "cannot answer");
    hello = *in;
    welcome.kind = WELCOME;
    return true;
}

static bool opens(mb_channel *tried, const packet *in, packet *plain) {
    return mb_channel_open_at(tried, in->nonce, in->message, in->length, plain->message,
                              LONGEST_MESSAGE, &plain->length) == MB_OK;
}

static bool open_reading(const packet *in, packet *plain) {
    if (opens(&offered, in, plain)) {
        channel = offered;
        memset(last_number, 0, sizeof last_number);
        mb_wipe(&offered, sizeof offered);
        return true;
    }
    return opens(&channel, in, plain);
}

/* The channel drops a repeated packet. But a sensor that misses its receipt seals the same reading
 * anew, so a reading starts with a number that grows. The receipt is that number. */
static bool take_reading(packet *plain) {
    const bool is_new = memcmp(plain->message, last_number, NUMBER_BYTES) > 0;
    if (is_new) {
        memcpy(last_number, plain->message, NUMBER_BYTES);
        printf("%.*s\n", (int)plain->length - NUMBER_BYTES,
               (const char *)plain->message + NUMBER_BYTES);
    }
    plain->kind = RECEIPT;
    plain->nonce = mb_channel_next_nonce(&channel);
    require(mb_channel_seal(&channel, plain->message, NUMBER_BYTES, plain->message, LONGEST_MESSAGE,
                            &plain->length) == MB_OK,
            "cannot answer");
    return is_new;
}

int main(int count, char **arguments) {
    require(count == 2, "usage: gateway COUNT");
    seed(&generator);
    require(mb_keypair_generate(&key, mb_generator_random, &generator) == MB_OK, "no key");
    const int link = announce(SOCK_DGRAM, key.public_key);

    long left = strtol(arguments[1], NULL, 10);
    struct sockaddr_in sensor;
    packet in;
    packet plain;
    while (receive_packet(link, left > 0 ? -1 : LINGER_MILLISECONDS, &sensor, &in)) {
        if (in.kind == HELLO && greet(&in)) {
            send_packet(link, &sensor, &welcome);
        } else if (in.kind == READING && open_reading(&in, &plain) &&
                   plain.length >= NUMBER_BYTES) {
            left -= take_reading(&plain);
            send_packet(link, &sensor, &plain);
        }
    }
    mb_wipe(&channel, sizeof channel);
    mb_wipe(&key, sizeof key);
    mb_wipe(&generator, sizeof generator);
    return 0;
}
