#include "field_invert.h"

void mb_fe_invert(mb_fe *out, const mb_fe *a) {
    mb_inversion space;
    space.elements[0] = *a;
    mb_fe_invert_first(&space);
    *out = space.elements[0];
}

static MB_OWN_FRAME void multiply(uint8_t bytes[32], mb_fe pair[2]) {
    mb_words_from_bytes(pair[1].words, bytes);
    mb_fe_mul(pair, pair, &pair[1]);
    mb_fe_encode(bytes, pair);
}

/* The output holds a, while the inversion takes all of the space. */
void mb_fe_encode_quotient(uint8_t bytes[32], const mb_fe *a, const mb_fe *b, mb_inversion *space) {
    mb_words_to_bytes(bytes, a->words);
    space->elements[0] = *b;
    mb_fe_invert_first(space);
    multiply(bytes, space->elements);
}
