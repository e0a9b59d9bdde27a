#include "bytes.h"
#include "field.h"

const mb_fe mb_fe_zero = {{0}}, mb_fe_one = {{1}};

void mb_fe_negate_if(mb_fe *a, unsigned bit) {
    mb_fe negated;
    mb_fe_sub(&negated, &mb_fe_zero, a);
    mb_fe_select(a, &negated, bit);
}

void mb_fe_decode(mb_fe *out, const uint8_t bytes[32]) {
    mb_words_from_bytes(out->words, bytes);
    out->words[7] &= 0x7FFFFFFFU;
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
