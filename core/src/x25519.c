/* X25519 of any point (RFC 7748). */
#include "field_invert.h"
#include "ladder.h"
#include "secrecy.h"

static MB_OWN_FRAME void take_lower(mb_ladder *l, unsigned last_bit) {
    mb_fe_select(&l->x2, &l->x3, last_bit);
    mb_fe_select(&l->z2, &l->z3, last_bit);
}

/* Clamping sets bit 254 and clears the lowest three, so those four steps only double. */
static MB_NOINLINE void climb(uint8_t *out, const uint8_t *scalar, const uint8_t *point) {
    union {
        mb_ladder ladder;
        mb_inversion inversion;
    } space;
    mb_ladder *const l = &space.ladder;
    mb_wipe(l, sizeof *l);
    mb_fe_decode(&l->x1, point);
    l->x2 = l->x3 = l->x1;
    l->z2.words[0] = l->z3.words[0] = 1;
    mb_ladder_double(l);
    const unsigned previous = mb_ladder_climb(l, scalar, 253, 3, 1);
    take_lower(l, previous);
    for (unsigned i = 0; i < 3; i++) {
        mb_ladder_double(l);
    }
    mb_fe_encode_quotient(out, &l->x2, &l->z2, &space.inversion);
}

void mb_x25519(uint8_t out[MB_KEY_BYTES], const uint8_t scalar[MB_KEY_BYTES],
               const uint8_t point[MB_KEY_BYTES]) {
    climb(out, scalar, point);
    mb_wipe_x25519_stack();
}
