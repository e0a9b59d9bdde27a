/* Sends each reading to the example's gateway. Between readings it sleeps, and keeps only a file,
 * which stands for flash. It may be killed at any moment and started again. */
#include "datagram.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

enum { TRIES = 100, WAIT_MILLISECONDS = 50 };

static int radio;
static struct sockaddr_in gateway;

static bool read_flash(void *path, uint8_t *out, size_t length) {
    return read_file(path, out, length);
}

/* Written beside the old one and then renamed, so that a power cut leaves one of them whole. */
static bool write_flash(void *path, const uint8_t *in, size_t length) {
    char draft[FILENAME_MAX];
    if (snprintf(draft, sizeof draft, "%s.new", (const char *)path) >= (int)sizeof draft) {
        return false;
    }
    (void)remove(draft); /* a power cut may have left one */
    return create_file(draft, in, length) && rename(draft, path) == 0 && sync_folder_of(path);
}

static void shake_hands(mb_channel *channel, const uint8_t *gateway_key) {
    mb_generator generator;
    seed(&generator);
    const mb_config config = {.pattern = MB_PATTERN_NK,
                              .dialect = DIALECT,
                              .role = MB_INITIATOR,
                              .random = mb_generator_random,
                              .random_context = &generator,
                              .remote_static = gateway_key,
                              .survive_rejection = true};
    mb_handshake handshake;
    packet hello = {.kind = HELLO};
    packet in;
    struct sockaddr_in from;
    require(mb_handshake_init(&handshake, &config) == MB_OK &&
                mb_handshake_write(&handshake, NULL, 0, hello.message, LONGEST_MESSAGE,
                                   &hello.length) == MB_OK,
            "cannot start");
    mb_wipe(&generator, sizeof generator);
    for (int tries = 0; tries < TRIES; tries++) {
        send_packet(radio, &gateway, &hello);
        while (receive_packet(radio, WAIT_MILLISECONDS, &from, &in)) {
            if (in.kind == WELCOME && mb_handshake_read(&handshake, in.message, in.length, NULL, 0,
                                                        &in.length) == MB_OK) {
                require(mb_handshake_split(&handshake, MB_DATAGRAM, channel) == MB_OK,
                        "no channel");
                return;
            }
        }
    }
    require(false, "the gateway does not answer");
}

static bool gets_receipt(mb_channel *channel, const uint8_t *number) {
    packet in;
    struct sockaddr_in from;
    while (receive_packet(radio, WAIT_MILLISECONDS, &from, &in)) {
        if (in.kind == RECEIPT &&
            mb_channel_open_at(channel, in.nonce, in.message, in.length, in.message,
                               LONGEST_MESSAGE, &in.length) == MB_OK &&
            in.length == NUMBER_BYTES && memcmp(in.message, number, NUMBER_BYTES) == 0) {
            return true;
        }
    }
    return false;
}

/* Nonces grow even across power cuts, so the next one serves as the reading's number. */
static void report(mb_channel *channel, const char *text) {
    uint8_t reading[LONGEST_MESSAGE - MB_TAG_BYTES];
    const size_t length = NUMBER_BYTES + strlen(text);
    require(length <= sizeof reading, "READING is too long");
    store_number(reading, mb_channel_next_nonce(channel) + 1);
    memcpy(reading + NUMBER_BYTES, text, length - NUMBER_BYTES);
    for (int tries = 0; tries < TRIES; tries++) {
        packet out = {.kind = READING, .nonce = mb_channel_next_nonce(channel)};
        require(mb_channel_seal(channel, reading, length, out.message, LONGEST_MESSAGE,
                                &out.length) == MB_OK,
                "cannot write FILE");
        send_packet(radio, &gateway, &out);
        if (gets_receipt(channel, reading)) {
            return;
        }
    }
    require(false, "the gateway does not answer; delete FILE if it has restarted");
}

int main(int count, char **arguments) {
    require(count >= 5, "usage: sensor PORT KEY FILE READING...");
    uint8_t gateway_key[MB_KEY_BYTES];
    gateway = loopback((uint16_t)strtoul(arguments[1], NULL, 10));
    read_key(gateway_key, arguments[2]);
    const mb_storage flash = {read_flash, write_flash, arguments[3], TRIES};
    radio = socket(AF_INET, SOCK_DGRAM, 0);
    require(radio >= 0, "there is no radio");
    for (int i = 4; i < count; i++) {
        mb_channel channel;
        if (mb_channel_restore(&channel, DIALECT, &flash) != MB_OK) {
            shake_hands(&channel, gateway_key);
            require(mb_channel_checkpoint(&channel, &flash) == MB_OK, "cannot write FILE");
        }
        report(&channel, arguments[i]);
        mb_wipe(&channel, sizeof channel); /* asleep, it has no RAM */
    }
    return 0;
}
