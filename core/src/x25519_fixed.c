/* X25519 of a point that is known beforehand, by a comb on the Edwards curve. */
#include "blank.h"
#include "bytes.h"
#include "constants.h"
#include "edwards.h"
#include "field_invert.h"
#include "secrecy.h"

static MB_NOINLINE void comb(uint8_t *out, const uint8_t *scalar, const mb_table *table) {
    union {
        mb_point point;
        mb_inversion inversion;
    } space;
    mb_point *const p = &space.point;
    /* The output holds the clamped scalar until the end. */
    mb_copy(out, scalar, MB_KEY_BYTES);
    out[0] &= 248U;
    out[31] = (uint8_t)((out[31] & 127U) | 64U);
    mb_point_multiply_fixed(p, table, out);
    /* u = (1 + y) / (1 - y) */
    mb_fe_add_sub(&p->e, &p->g, &p->f, &p->h);
    mb_fe_encode_quotient(out, &p->e, &p->g, &space.inversion);
}

void mb_x25519_pinned(uint8_t out[MB_KEY_BYTES], const uint8_t scalar[MB_KEY_BYTES],
                      const mb_pinned_key *key) {
    comb(out, scalar, &key->table);
    mb_wipe_comb_stack();
}

void mb_x25519_base(uint8_t out[MB_KEY_BYTES], const uint8_t scalar[MB_KEY_BYTES]) {
    comb(out, scalar, &mb_base_table);
    mb_wipe_comb_stack();
}

mb_status mb_keypair_generate(mb_keypair *pair, mb_random_fn random, void *context) {
    uint8_t secret[MB_KEY_BYTES];
    const bool succeeded = mb_draw(random, context, secret, sizeof secret);
    if (succeeded) {
        mb_copy(pair->secret, secret, sizeof secret);
        mb_x25519_base(pair->public_key, secret);
    }
    mb_wipe(secret, sizeof secret);
    return succeeded ? MB_OK : MB_NO_RANDOMNESS;
}
