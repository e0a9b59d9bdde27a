#include "bytes.h"
#include "field.h"
#include "secrecy.h"

const mb_fe mb_fe_zero = {{0}}, mb_fe_one = {{1}};

void mb_fe_negate_if(mb_fe *a, unsigned bit) {
    mb_fe negated;
    mb_fe_sub(&negated, &mb_fe_zero, a);
    mb_fe_select(a, &negated, bit);
}

/* Clears bit 255, and returns a mask of what it was. */
static mb_limb take_top_bit(mb_fe *a) {
    const mb_limb mask = mb_mask_of((unsigned)(a->words[7] >> 31));
    a->words[7] &= 0x7FFFFFFFU;
    return mask;
}

void mb_fe_decode(mb_fe *out, const uint8_t bytes[32]) {
    mb_words_from_bytes(out->words, bytes);
    take_top_bit(out);
}

void mb_fe_reduce(mb_fe *a) {
    static const uint32_t minus_19[8] = {0xFFFFFFEDU, 0xFFFFFFFFU, 0xFFFFFFFFU, 0xFFFFFFFFU,
                                         0xFFFFFFFFU, 0xFFFFFFFFU, 0xFFFFFFFFU, 0xFFFFFFFFU};
    /* Folding bit 255 leaves v < 2^255 + 19 < 2p. Then v >= p exactly when v + 19 reaches bit
     * 255, and the rest is v - p. If it does not, the 19 is taken back. */
    const uint32_t addend[8] = {19U + (unsigned)(take_top_bit(a) & 19U)};
    mb_words_add_masked(a->words, a->words, addend, (mb_limb)-1);
    mb_words_add_masked(a->words, a->words, minus_19, (mb_limb)~take_top_bit(a));
}

unsigned mb_fe_is_zero(mb_fe *a) {
    mb_fe_reduce(a);
    return mb_is_zero(a->words, sizeof a->words);
}

unsigned mb_fe_is_negative(mb_fe *a) {
    mb_fe_reduce(a);
    return (unsigned)a->words[0] & 1U;
}

void mb_fe_encode(uint8_t bytes[32], mb_fe *a) {
    mb_fe_reduce(a);
    mb_words_to_bytes(bytes, a->words);
}
