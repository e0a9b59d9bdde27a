/* keccak_64.c for a processor without BMI: see processor.h. */
#define mb_keccak_f1600 mb_plain_keccak_f1600
#include "../../src/keccak_64.c" /* NOLINT(bugprone-suspicious-include) */
