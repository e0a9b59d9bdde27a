#include "strobe.h"
#include "dialect.h"
#include "permutations.h"

enum { ROLE_UNDECIDED = 2, LITE_FRAME = 15, LITE_CONTINUES = 0x40, LITE_BEGINS = 0x80 };

static const char version[] = "STROBEv1.0.2", lite_version[] = "STROBEliteMBv1";

static uint8_t *current(mb_strobe *strobe) {
    return mb_state_byte(strobe->lanes, strobe->position);
}

static void permute_with(mb_strobe *strobe, unsigned index, uint8_t byte) {
    *mb_state_byte(strobe->lanes, index) ^= byte;
    strobe->dialect->permute(strobe->lanes);
    strobe->position = 0;
    strobe->begin = 0;
}

static void run_f(mb_strobe *strobe) {
    if (strobe->dialect->is_lite) {
        permute_with(strobe, LITE_FRAME, LITE_CONTINUES);
        return;
    }
    *current(strobe) ^= strobe->begin;
    *mb_state_byte(strobe->lanes, strobe->position + 1U) ^= 0x04;
    permute_with(strobe, strobe->dialect->rate + 1U, 0x80);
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
    if (strobe->dialect->is_lite) {
        *current(strobe) ^= 0x01;
        permute_with(strobe, LITE_FRAME, LITE_BEGINS | flags);
        return;
    }
    const uint8_t header[2] = {strobe->begin, flags};
    strobe->begin = (uint8_t)(strobe->position + 1);
    mb_strobe_more(strobe, header, sizeof header);
    if ((flags & MB_FLAG_CIPHER) && strobe->position != 0) {
        run_f(strobe);
    }
}

static void place(mb_strobe *strobe, unsigned index, const void *data, size_t length) {
    for (size_t i = 0; i < length; i++) {
        *mb_state_byte(strobe->lanes, index++) = ((const uint8_t *)data)[i];
    }
}

void mb_strobe_init(mb_strobe *strobe, const mb_dialect *dialect) {
    mb_wipe(strobe, sizeof *strobe);
    strobe->dialect = dialect;
    strobe->role = ROLE_UNDECIDED;
    if (dialect->is_lite) {
        place(strobe, LITE_FRAME + 1, lite_version, sizeof lite_version - 1);
    } else {
        const uint8_t domain[] = {1, (uint8_t)(dialect->rate + 2), 1, 0, 1, 96};
        place(strobe, 0, domain, sizeof domain);
        place(strobe, sizeof domain, version, sizeof version - 1);
        dialect->permute(strobe->lanes);
    }
    begin_operation(strobe, MB_FLAG_META | MB_OP_AD);
}

void mb_strobe_more_version(mb_strobe *strobe) {
    if (strobe->dialect->is_lite) {
        mb_strobe_more(strobe, lite_version, sizeof lite_version - 1);
    } else {
        mb_strobe_more(strobe, version, sizeof version - 1);
    }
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

static uint8_t extract_byte(mb_strobe *strobe) {
    const uint8_t byte = *current(strobe);
    *current(strobe) = 0;
    advance(strobe);
    return byte;
}

void mb_strobe_prf(mb_strobe *strobe, uint8_t *out, size_t length) {
    begin_operation(strobe, MB_OP_PRF);
    for (size_t i = 0; i < length; i++) {
        out[i] = extract_byte(strobe);
    }
}

void mb_strobe_ratchet(mb_strobe *strobe, uint8_t meta, size_t length) {
    begin_operation(strobe, meta | MB_OP_RATCHET);
    if (strobe->dialect->is_lite) {
        mb_wipe(strobe->lanes, LITE_FRAME + 1);
        return;
    }
    for (size_t i = 0; i < length; i++) {
        extract_byte(strobe);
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
