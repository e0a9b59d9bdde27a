#include "processor.h"

#if defined(__ADX__) && defined(__BMI__) && defined(__BMI2__)
bool mb_has_adx = true;
#else
#include <cpuid.h>

bool mb_has_adx;

/* A call that comes earlier still is right, and only slower. */
static __attribute__((constructor)) void ask_processor(void) {
    const unsigned wanted = bit_ADX | bit_BMI | bit_BMI2;
    unsigned eax = 0, ebx = 0, ecx = 0, edx = 0;
    mb_has_adx = __get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx) != 0 && (ebx & wanted) == wanted;
}
#endif
