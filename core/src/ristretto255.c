/* Names are those of RFC 9496, section 4.3. */
#include "ristretto255.h"
#include "bytes.h"
#include "constants.h"
#include "field_sqrt.h"

bool mb_ristretto_decode(mb_point *out, const uint8_t bytes[32]) {
    mb_fe s;
    mb_fe v;
    mb_fe t;
    uint8_t canonical[32];
    mb_fe_decode(&s, bytes);
    mb_fe_encode(canonical, &s);
    if (!mb_are_equal(canonical, bytes, sizeof canonical) || (bytes[0] & 1U) != 0) {
        return false;
    }
    mb_fe *u1 = &out->h;
    mb_fe *u2 = &out->f;
    mb_fe *root = &out->g;
    mb_fe_square(&t, &s);
    mb_fe_add_sub(u2, u1, &mb_fe_one, &t);
    mb_fe_square(&v, u1);
    mb_fe_mul(&v, &v, &mb_d);
    mb_fe_square(&t, u2);
    mb_fe_add(&v, &v, &t);
    mb_fe_sub(&v, &mb_fe_zero, &v);
    mb_fe_mul(&t, &t, &v);
    const unsigned was_square = mb_fe_inverse_sqrt(root, &t);

    mb_fe_mul(&t, root, u2); /* den_x */
    mb_fe_mul(&out->e, &s, &t);
    mb_fe_add(&out->e, &out->e, &out->e);
    mb_fe_negate_if(&out->e, mb_fe_is_negative(&out->e));
    mb_fe_mul(&t, &t, root);
    mb_fe_mul(&t, &t, &v); /* den_y */
    mb_fe_mul(&out->h, u1, &t);
    out->f = out->g = mb_fe_one;
    mb_fe_mul(&t, &out->e, &out->h);
    const unsigned is_wrong = mb_fe_is_negative(&t);
    return (was_square & (is_wrong ^ 1U) & (mb_fe_is_zero(&out->h) ^ 1U)) != 0;
}

/* For a point fresh from the doubling formula, the RFC's square root is known: only an inversion
 * remains. Rotating the point, as the RFC may, turns e, h and f into h, -e and i g. */
void mb_ristretto_encode_double(uint8_t bytes[32], mb_point *p) {
    mb_fe t;
    mb_fe z;
    mb_fe inverse;
    mb_fe factor;
    mb_point_double(p);
    mb_fe_mul(&t, &p->e, &p->h);
    mb_fe_mul(&z, &p->f, &p->g);
    mb_fe_mul(&factor, &t, &z);
    mb_fe_invert(&inverse, &factor);
    mb_fe *t_inv = &z;
    mb_fe *z_inv = &inverse;
    mb_fe_mul(t_inv, &z, &inverse);
    mb_fe_mul(z_inv, &t, &inverse);
    mb_fe_mul(&t, &t, z_inv);
    const unsigned rotates = mb_fe_is_negative(&t);

    mb_fe_sub(&t, &mb_fe_zero, &p->e);
    mb_fe_select(&p->e, &p->h, rotates);
    mb_fe_select(&p->h, &t, rotates);
    mb_fe_mul(&t, &p->g, &mb_sqrt_minus_1);
    mb_fe_select(&p->f, &t, rotates);
    factor = mb_inverse_sqrt_a_minus_d;
    mb_fe_select(&factor, &mb_sqrt_minus_1, rotates);

    mb_fe_mul(&t, &p->e, &p->f);
    mb_fe_mul(&t, &t, z_inv);
    mb_fe_negate_if(&p->h, mb_fe_is_negative(&t));
    mb_fe_sub(&t, &p->f, &p->h);
    mb_fe_mul(&t, &t, &p->h);
    mb_fe_mul(&t, &t, &factor);
    mb_fe_mul(&t, &t, t_inv);
    mb_fe_negate_if(&t, mb_fe_is_negative(&t));
    mb_fe_encode(bytes, &t);
}
