/* RFC 9496. An element is held as any one of its points. */
#ifndef MB_RISTRETTO255_H
#define MB_RISTRETTO255_H

#include "edwards.h"

/* Returns false for what is not the one encoding of an element. `bytes` is public. */
bool mb_ristretto_decode(mb_point *out, const uint8_t bytes[32]);
/* Encodes 2p, which is cheaper than encoding p, and spoils `p`. Callers halve their scalars. The
 * identity, and only it, is encoded as zeros. */
void mb_ristretto_encode_double(uint8_t bytes[32], mb_point *p);

#endif
