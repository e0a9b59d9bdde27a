#include "strobe.h"
#include "dialect.h"
#include "permutations.h"

enum { ROLE_UNDECIDED = 2 };

static uint8_t *current(mb_strobe *strobe) {
    return mb_state_byte(strobe->lanes, strobe->position);
}

static void run_f(mb_strobe *strobe) {
    *current(strobe) ^= strobe->begin;
    *mb_state_byte(strobe->lanes, strobe->position + 1U) ^= 0x04;
    *mb_state_byte(strobe->lanes, strobe->dialect->rate + 1U) ^= 0x80;
    strobe->dialect->permute(strobe->lanes);
    strobe->position = 0;
    strobe->begin = 0;
}

static void advance(mb_strobe *strobe) {
    if (++strobe->position == strobe->dialect->rate) {
        run_f(strobe);
    }
}

static void begin_operation(mb_strobe *strobe, uint8_t flags) {
    if (flags & MB_FLAG_TRANSPORT) {
        /* Both ends absorb the same flags: direction is counted from the first sender. */
        if (strobe->role == ROLE_UNDECIDED) {
            strobe->role = flags & MB_FLAG_INBOUND;
        }
        flags ^= strobe->role;
    }
    const uint8_t header[2] = {strobe->begin, flags};
    strobe->begin = (uint8_t)(strobe->position + 1);
    mb_strobe_more(strobe, header, sizeof header);
    if ((flags & MB_FLAG_CIPHER) && strobe->position != 0) {
        run_f(strobe);
    }
}

void mb_strobe_init(mb_strobe *strobe, const mb_dialect *dialect) {
    static const char domain[] = "\1\0\1\0\1\140STROBEv1.0.2";
    mb_wipe(strobe, sizeof *strobe);
    strobe->dialect = dialect;
    strobe->role = ROLE_UNDECIDED;
    for (unsigned i = 0; i < sizeof domain - 1; i++) {
        *mb_state_byte(strobe->lanes, i) = (uint8_t)domain[i];
    }
    *mb_state_byte(strobe->lanes, 1) = (uint8_t)(dialect->rate + 2);
    dialect->permute(strobe->lanes);
    begin_operation(strobe, MB_FLAG_META | MB_OP_AD);
}

void mb_strobe_more(mb_strobe *strobe, const void *data, size_t length) {
    const uint8_t *bytes = data;
    for (size_t i = 0; i < length; i++) {
        *current(strobe) ^= bytes[i];
        advance(strobe);
    }
}

void mb_strobe_absorb(mb_strobe *strobe, uint8_t flags, const void *data, size_t length) {
    begin_operation(strobe, flags);
    mb_strobe_more(strobe, data, length);
}

void mb_strobe_extract(mb_strobe *strobe, uint8_t flags, uint8_t *out, size_t length) {
    begin_operation(strobe, flags);
    for (size_t i = 0; i < length; i++) {
        if (out != NULL) {
            out[i] = *current(strobe);
        }
        *current(strobe) = 0;
        advance(strobe);
    }
}

void mb_strobe_seal(mb_strobe *strobe, const uint8_t *in, size_t length, uint8_t *out) {
    begin_operation(strobe, MB_OP_ENC);
    for (size_t i = 0; i < length; i++) {
        *current(strobe) ^= in[i];
        out[i] = *current(strobe);
        advance(strobe);
    }
    begin_operation(strobe, MB_OP_MAC);
    for (size_t i = 0; i < MB_TAG_BYTES; i++) {
        out[length + i] = *current(strobe);
        advance(strobe);
    }
}

/* Returns the byte that the sender added to the state. */
static uint8_t receive_byte(mb_strobe *strobe, uint8_t received) {
    const uint8_t difference = received ^ *current(strobe);
    *current(strobe) = received;
    advance(strobe);
    return difference;
}

bool mb_strobe_open(mb_strobe *strobe, const uint8_t *in, size_t length, uint8_t *out) {
    uint8_t mismatch = 0;
    begin_operation(strobe, MB_FLAG_INBOUND | MB_OP_ENC);
    for (size_t i = 0; i < length; i++) {
        out[i] = receive_byte(strobe, in[i]);
    }
    begin_operation(strobe, MB_FLAG_INBOUND | MB_OP_MAC);
    for (size_t i = 0; i < MB_TAG_BYTES; i++) {
        mismatch |= receive_byte(strobe, in[length + i]);
    }
    if (mismatch != 0) {
        mb_wipe(out, length);
    }
    return mismatch == 0;
}
