/* What `enrol` gives a device, and `signed_peer` reads. */
#ifndef IDENTITY_H
#define IDENTITY_H

#include "mirrorball.h"

#define IDENTITY_VERSION 1

typedef struct {
    uint8_t version;
    mb_keypair static_key;
    uint8_t signature[MB_SIGNATURE_BYTES]; /* the root's, of the static public key */
    uint8_t root[MB_KEY_BYTES];            /* its public key */
} identity;

#endif
