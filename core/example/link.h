/* What the examples share: randomness, keys, files, and messages over TCP on this machine. */
#ifndef LINK_H
#define LINK_H

#include "mirrorball.h"

#include <netinet/in.h>

#define LONGEST_MESSAGE 1024
#define DIALECT (&mb_dialect_lite)

/* Prints `problem` and exits, unless the condition holds. */
void require(bool condition, const char *problem);
void seed(mb_generator *generator);
struct sockaddr_in loopback(uint16_t port);
void read_key(uint8_t key[MB_KEY_BYTES], const char *hex);
/* False unless the file has exactly `length` bytes. */
bool read_file(const char *path, void *bytes, size_t length);
/* Only its owner can read the file, it is on the disk when this returns, and it replaces none. */
bool create_file(const char *path, const void *bytes, size_t length);
/* Makes the file's name outlast a power cut. */
bool sync_folder_of(const char *path);

/* Listens on a free port, and prints it and the key. `kind` is SOCK_STREAM or SOCK_DGRAM. */
int announce(int kind, const uint8_t public_key[MB_KEY_BYTES]);
int connect_to(const char *port);

/* Each message goes after its length, in two big-endian bytes. */
void send_message(int link, const uint8_t *message, size_t length);
size_t receive_message(int link, uint8_t message[LONGEST_MESSAGE]);

#endif
