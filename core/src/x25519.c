/* X25519 of any point (RFC 7748). */
#include "ladder.h"
#include "secrecy.h"

/* Clamping sets bit 254 and clears the lowest three, so those four steps only double. */
static MB_NOINLINE void climb(uint8_t *out, const uint8_t *scalar, const uint8_t *point) {
    mb_ladder l;
    mb_fe_decode(&l.x1, point);
    l.x2 = l.x3 = l.x1;
    l.z2 = l.z3 = mb_fe_one;
    mb_ladder_double(&l);
    const unsigned previous = mb_ladder_climb(&l, scalar, 253, 3, 1);
    mb_fe_select(&l.x2, &l.x3, previous);
    mb_fe_select(&l.z2, &l.z3, previous);
    for (unsigned i = 0; i < 3; i++) {
        mb_ladder_double(&l);
    }
    mb_fe_invert(&l.t, &l.z2);
    mb_fe_mul(&l.x2, &l.x2, &l.t);
    mb_fe_encode(out, &l.x2);
}

void mb_x25519(uint8_t out[MB_KEY_BYTES], const uint8_t scalar[MB_KEY_BYTES],
               const uint8_t point[MB_KEY_BYTES]) {
    climb(out, scalar, point);
    mb_wipe_x25519_stack();
}
