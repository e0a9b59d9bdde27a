/* The Montgomery ladder of RFC 7748, section 5. */
#include "bytes.h"
#include "field.h"

typedef struct {
    mb_fe x1, x2, z2, x3, z3, t1, t2;
} ladder;

/* Doubles (x2 : z2) and adds it to (x3 : z3). The comments use the RFC's names. */
static void ladder_step(ladder *l) {
    static const mb_fe a24 = {{(mb_limb)121665UL, (mb_limb)((mb_wide)121665UL >> MB_LIMB_BITS)}};
    mb_fe_add(&l->t1, &l->x2, &l->z2); /* A */
    mb_fe_sub(&l->t2, &l->x2, &l->z2); /* B */
    mb_fe_add(&l->x2, &l->x3, &l->z3); /* C */
    mb_fe_sub(&l->z2, &l->x3, &l->z3); /* D */
    mb_fe_mul(&l->z2, &l->z2, &l->t1); /* DA */
    mb_fe_mul(&l->x2, &l->x2, &l->t2); /* CB */
    mb_fe_add(&l->x3, &l->z2, &l->x2);
    mb_fe_mul(&l->x3, &l->x3, &l->x3);
    mb_fe_sub(&l->z3, &l->z2, &l->x2);
    mb_fe_mul(&l->z3, &l->z3, &l->z3);
    mb_fe_mul(&l->z3, &l->z3, &l->x1);
    mb_fe_mul(&l->t1, &l->t1, &l->t1); /* AA */
    mb_fe_mul(&l->t2, &l->t2, &l->t2); /* BB */
    mb_fe_mul(&l->x2, &l->t1, &l->t2);
    mb_fe_sub(&l->t2, &l->t1, &l->t2); /* E */
    mb_fe_mul(&l->z2, &l->t2, &a24);
    mb_fe_add(&l->z2, &l->z2, &l->t1);
    mb_fe_mul(&l->z2, &l->z2, &l->t2);
}

void mb_x25519(uint8_t out[MB_KEY_BYTES], const uint8_t scalar[MB_KEY_BYTES],
               const uint8_t point[MB_KEY_BYTES]) {
    uint8_t clamped[MB_KEY_BYTES];
    mb_copy(clamped, scalar, sizeof clamped);
    clamped[0] &= 248;
    clamped[31] |= 64;

    ladder l = {.x2 = {{1}}, .z3 = {{1}}};
    mb_fe_decode(&l.x1, point);
    l.x3 = l.x1;
    mb_limb previous = 0;
    for (unsigned position = 255; position-- > 0;) {
        const mb_limb bit = (mb_limb)(clamped[position / 8] >> (position % 8)) & 1U;
        mb_fe_swap(&l.x2, &l.x3, bit ^ previous);
        mb_fe_swap(&l.z2, &l.z3, bit ^ previous);
        previous = bit;
        ladder_step(&l);
    }
    /* The last bit is 0, so nothing is left to swap back. */
    mb_fe_invert(&l.t1, &l.z2);
    mb_fe_mul(&l.x2, &l.x2, &l.t1);
    mb_fe_encode(out, &l.x2);
    mb_wipe(&l, sizeof l);
    mb_wipe(clamped, sizeof clamped);
}

mb_status mb_keypair_generate(mb_keypair *pair, mb_random_fn random, void *context) {
    static const uint8_t base_point[MB_KEY_BYTES] = {9};
    uint8_t secret[MB_KEY_BYTES];
    const bool succeeded = random(context, secret, sizeof secret);
    if (succeeded) {
        mb_copy(pair->secret, secret, sizeof secret);
        mb_x25519(pair->public_key, secret, base_point);
    }
    mb_wipe(secret, sizeof secret);
    return succeeded ? MB_OK : MB_NO_RANDOMNESS;
}
