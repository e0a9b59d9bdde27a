#include "link.h"

#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/socket.h>
#include <unistd.h>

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

void read_key(uint8_t key[MB_KEY_BYTES], const char *hex) {
    const size_t digits = strlen(hex);
    require(digits == 64 && strspn(hex, "0123456789abcdefABCDEF") == digits,
            "KEY is 64 hexadecimal digits");
    for (size_t i = 0; i < MB_KEY_BYTES; i++, hex += 2) {
        const char pair[] = {hex[0], hex[1], '\0'};
        key[i] = (uint8_t)strtoul(pair, NULL, 16);
    }
}

bool read_file(const char *path, void *bytes, size_t length) {
    FILE *file = fopen(path, "rb");
    if (file == NULL) {
        return false;
    }
    const bool is_whole = fread(bytes, 1, length, file) == length && fgetc(file) == EOF;
    return fclose(file) == 0 && is_whole;
}

bool create_file(const char *path, const void *bytes, size_t length) {
    const int file = open(path, O_WRONLY | O_CREAT | O_EXCL, 0600);
    if (file < 0) {
        return false;
    }
    const bool is_written = write(file, bytes, length) == (ssize_t)length && fsync(file) == 0;
    return close(file) == 0 && is_written && sync_folder_of(path);
}

bool sync_folder_of(const char *path) {
    char copy[FILENAME_MAX];
    (void)snprintf(copy, sizeof copy, "%s", path);
    const int folder = open(dirname(copy), O_RDONLY);
    if (folder < 0) {
        return false;
    }
    const bool is_synced = fsync(folder) == 0;
    return close(folder) == 0 && is_synced;
}

int announce(int kind, const uint8_t public_key[MB_KEY_BYTES]) {
    struct sockaddr_in address = loopback(0);
    socklen_t size = sizeof address;
    const int link = socket(AF_INET, kind, 0);
    require(link >= 0 && bind(link, (struct sockaddr *)&address, size) == 0 &&
                (kind == SOCK_DGRAM || listen(link, 1) == 0) &&
                getsockname(link, (struct sockaddr *)&address, &size) == 0,
            "cannot listen");
    printf("%u ", ntohs(address.sin_port));
    for (size_t i = 0; i < MB_KEY_BYTES; i++) {
        printf("%02x", public_key[i]);
    }
    require(puts("") >= 0 && fflush(stdout) == 0, "cannot print");
    return link;
}

int connect_to(const char *port) {
    const struct sockaddr_in address = loopback((uint16_t)strtoul(port, NULL, 10));
    const int link = socket(AF_INET, SOCK_STREAM, 0);
    require(link >= 0 && connect(link, (const struct sockaddr *)&address, sizeof address) == 0,
            "cannot connect");
    return link;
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
