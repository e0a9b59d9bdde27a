#include "bytes.h"
#include "field.h"
#include "secrecy.h"

/* The two points of order 8. */
static const uint8_t order_8[2][MB_KEY_BYTES] = {
    {0xe0, 0xeb, 0x7a, 0x7c, 0x3b, 0x41, 0xb8, 0xae, 0x16, 0x56, 0xe3,
     0xfa, 0xf1, 0x9f, 0xc4, 0x6a, 0xda, 0x09, 0x8d, 0xeb, 0x9c, 0x32,
     0xb1, 0xfd, 0x86, 0x62, 0x05, 0x16, 0x5f, 0x49, 0xb8, 0x00},
    {0x5f, 0x9c, 0x95, 0xbc, 0xa3, 0x50, 0x8c, 0x24, 0xb1, 0xd0, 0xb1,
     0x55, 0x9c, 0x83, 0xef, 0x5b, 0x04, 0x44, 0x5c, 0xc4, 0x58, 0x1c,
     0x8e, 0x86, 0xd8, 0x22, 0x4e, 0xdd, 0xd0, 0x9f, 0x11, 0x57}};

/* The others, on the curve or its twist, are the roots of u^3 - u. A static key may be secret, so
 * this takes the same time for every key. */
static MB_NOINLINE unsigned has_low_order(const uint8_t *key) {
    uint8_t u[MB_KEY_BYTES];
    mb_fe element;
    mb_fe_decode(&element, key);
    mb_fe_encode(u, &element);
    const unsigned is_of_order_8 =
        mb_are_equal(u, order_8[0], sizeof u) | mb_are_equal(u, order_8[1], sizeof u);
    mb_fe cube;
    mb_fe_square(&cube, &element);
    mb_fe_mul(&cube, &cube, &element);
    mb_fe_sub(&cube, &cube, &element);
    mb_fe_encode(u, &cube);
    return is_of_order_8 | mb_is_zero(u, sizeof u);
}

bool mb_has_large_order(const uint8_t key[MB_KEY_BYTES]) {
    unsigned is_low = has_low_order(key);
    mb_wipe_x25519_stack();
    MB_DECLASSIFY(is_low);
    return is_low == 0;
}
