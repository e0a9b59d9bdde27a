#include "blank.h"
#include "secrecy.h"

/* Bit 8 is set if the secret is blank. Adding 1 takes both blank bytes, and no others, below 2. */
static MB_NOINLINE unsigned blank_bit(const uint8_t *secret, size_t length) {
    uint8_t any = (uint8_t)((secret[0] + 1U) & 0xFEU);
    while (--length != 0) {
        any |= secret[0] ^ secret[length];
    }
    return (unsigned)mb_opaque((mb_limb)(any - 1U)) & 0x100U;
}

MB_NOINLINE bool mb_is_blank(const uint8_t *secret, size_t length) {
    unsigned is_blank = blank_bit(secret, length);
    MB_DECLASSIFY(is_blank);
    return is_blank != 0;
}
