/* The final reduction. */
#include "field.h"
#include "secrecy.h"

/* Clears bit 255, and returns a mask of what it was. */
static MB_NOINLINE mb_limb take_top_bit(mb_fe *a) {
    const mb_limb mask = mb_mask_of((unsigned)(a->words[7] >> 31));
    a->words[7] &= 0x7FFFFFFFU;
    return mask;
}

/* Adds the number whose lowest limb is `low`, and whose other limbs are all `rest`. */
static MB_NOINLINE void add_small(mb_fe *a, mb_limb low, mb_limb rest) {
    mb_limb carry = 0;
    for (size_t i = 0; i < MB_LIMBS; i++, low = rest) {
        const mb_wide sum = (mb_wide)mb_limb_at(a->words, i) + low + carry;
        mb_set_limb(a->words, i, (mb_limb)sum);
        carry = (mb_limb)(sum >> MB_LIMB_BITS);
    }
}

void mb_fe_reduce(mb_fe *a) {
    /* Folding bit 255 leaves v < 2^255 + 19 < 2p. Then v >= p exactly when v + 19 reaches bit
     * 255, and the rest is v - p. If it does not, the 19 is taken back. */
    add_small(a, (mb_limb)(19U + (take_top_bit(a) & 19U)), 0);
    const mb_limb is_below = (mb_limb)~take_top_bit(a);
    add_small(a, is_below & (mb_limb)-19, is_below);
}
