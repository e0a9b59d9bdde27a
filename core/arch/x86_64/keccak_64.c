/* With `andn` and `rorx`. Every processor that has BMI2 also has BMI1. */
#define MB_KECCAK_TARGET __attribute__((target("bmi,bmi2"), flatten))
#include "../../src/keccak_64.c" /* NOLINT(bugprone-suspicious-include) */
