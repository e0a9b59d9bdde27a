/* With `andn` and `rorx`. */
#define MB_KECCAK_TARGET __attribute__((target("bmi,bmi2"), flatten))
#define mb_keccak_f1600 mb_bmi_keccak_f1600
#include "../../src/keccak_64.c" /* NOLINT(bugprone-suspicious-include) */
#undef mb_keccak_f1600
#include "processor.h"

#if MB_LIMB_BITS == 64
void mb_plain_keccak_f1600(uint32_t *words);

void mb_keccak_f1600(uint32_t *words) {
    (mb_has_adx ? mb_bmi_keccak_f1600 : mb_plain_keccak_f1600)(words);
}
#endif
