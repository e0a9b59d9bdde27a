/* SHA-512 (FIPS 180-4). It leaves secrets in the object and on the stack, for the caller to wipe. */
#ifndef MB_SHA512_H
#define MB_SHA512_H

#include "mirrorball.h"

#define MB_SHA512_BYTES 64

void mb_sha512_start(mb_sha512 *hash);
void mb_sha512_add(mb_sha512 *hash, const uint8_t *data, size_t length);
void mb_sha512_finish(mb_sha512 *hash, uint8_t out[MB_SHA512_BYTES]);

/* sha512_compress.c. Takes in the block, which holds bytes, and spoils it. */
void mb_sha512_compress(mb_sha512 *hash);

#endif
