/* Disco's symmetric state (Disco sections 4, 5 and 7). */
#include "dialect.h"
#include "strobe.h"

void mb_disco_start(mb_state *state, const mb_dialect *dialect, const char *pattern_name,
                    size_t length) {
    static const char prefix[] = "Noise_";
    mb_strobe_init(&state->strobe, dialect);
    mb_strobe_more(&state->strobe, prefix, sizeof prefix - 1);
    mb_strobe_more(&state->strobe, pattern_name, length);
    mb_strobe_more(&state->strobe, dialect->framing->ending, dialect->framing->ending_length);
}

void mb_disco_mix(mb_state *state, mb_mixing how, const uint8_t *data, size_t length) {
    uint8_t flags = MB_OP_AD;
    if (how >= MB_MIX_SENT) {
        if (MB_QUIRK(state->strobe.dialect, skips_cleartext)) {
            return;
        }
        flags = how == MB_MIX_SENT ? MB_OP_CLR : MB_FLAG_INBOUND | MB_OP_CLR;
    }
    mb_strobe_absorb(&state->strobe, flags, data, length);
}

void mb_disco_seal(mb_state *state, const uint8_t *in, size_t length, uint8_t *out) {
    mb_strobe_seal(&state->strobe, in, length, out);
}

bool mb_disco_open(mb_state *state, const uint8_t *in, size_t length, uint8_t *out) {
    return mb_strobe_open(&state->strobe, in, length, out);
}

void mb_disco_hash(mb_state *state, uint8_t hash[MB_HASH_BYTES]) {
    mb_strobe_prf(&state->strobe, hash, MB_HASH_BYTES);
}

void mb_disco_split(mb_state *state, unsigned sender, mb_mode mode) {
    static const char labels[2][10] = {"initiator", "responder"};
    const mb_dialect *dialect = state->strobe.dialect;
    if (mode != MB_HALF_DUPLEX || dialect->splits_in_half_duplex) {
        const uint8_t flags =
            MB_OP_AD | (MB_QUIRK(dialect, split_label_is_plain_ad) ? 0 : MB_FLAG_META);
        mb_strobe_absorb(&state->strobe, flags, labels[sender], sizeof labels[0] - 1);
        mb_disco_rekey(state);
    }
    if (mb_has_nonces(mode)) {
        mb_strobe_ratchet(&state->strobe, MB_FLAG_META, 0);
    }
}

void mb_disco_set_nonce(mb_state *state, const uint8_t big_endian[8]) {
    mb_strobe_absorb(&state->strobe, MB_OP_AD, big_endian, 8);
}

void mb_disco_rekey(mb_state *state) {
    mb_strobe_ratchet(&state->strobe, 0, state->strobe.dialect->ratchet_bytes);
}
