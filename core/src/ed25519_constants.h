/* ed25519_constants.c is generated. */
#ifndef MB_ED25519_CONSTANTS_H
#define MB_ED25519_CONSTANTS_H

#include "mirrorball.h"

extern const uint64_t mb_sha512_first_words[8], mb_sha512_round_constants[80];
/* 1, 3, ... 15 times the base point. */
extern const mb_addend mb_base_odd_multiples[8];

#endif
