#ifndef MB_CHANNEL_H
#define MB_CHANNEL_H

#include "mirrorball.h"

#define MB_MAX_PAYLOAD_BYTES (MB_MAX_MESSAGE_BYTES - MB_TAG_BYTES)

/* Disco's Split of a keyed state, for a two-way channel. */
void mb_channel_start(mb_channel *channel, const mb_strobe *state, uint8_t role, mb_mode mode);

#endif
