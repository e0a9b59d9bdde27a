/* The bytes of a saved handshake or channel, which docs/links.md gives. */
#ifndef MB_SAVED_H
#define MB_SAVED_H

#include "mirrorball.h"

enum { MB_CHECKSUM_AT = 1, MB_CHECKSUM_BYTES = 4 };

void mb_channel_encode(mb_channel *channel, uint8_t out[MB_SAVED_CHANNEL_BYTES]);
void mb_handshake_encode(mb_handshake *handshake, uint8_t out[MB_SAVED_HANDSHAKE_BYTES]);

/* Into a channel that has only its dialect, or a handshake that has only been configured. */
bool mb_channel_decode(mb_channel *channel, const uint8_t in[MB_SAVED_CHANNEL_BYTES]);
bool mb_handshake_decode(mb_handshake *handshake, const uint8_t in[MB_SAVED_HANDSHAKE_BYTES]);

#endif
