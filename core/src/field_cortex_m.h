/* Calls to the Cortex-M field assembly, which preserves r7 and no other register. The caller then
 * saves r4 to r11 once, and not once for each operation. r7 may be its frame pointer. */
#ifndef MB_FIELD_CORTEX_M_H
#define MB_FIELD_CORTEX_M_H

#include "mirrorball.h"

#define MB_INLINE static inline __attribute__((always_inline))
#define MB_CLOBBERS "r4", "r5", "r6", "r8", "r9", "r10", "r11", "r12", "lr", "cc", "memory"
#define MB_ARGUMENT(name, value) register uintptr_t name __asm__(#name) = (uintptr_t)(value)
#define MB_CALL_2(routine, first, second)                                                          \
    MB_ARGUMENT(r0, first);                                                                        \
    MB_ARGUMENT(r1, second);                                                                       \
    __asm__ volatile("bl " routine : "+r"(r0), "+r"(r1) : : "r2", "r3", MB_CLOBBERS)
#define MB_CALL_3(routine, first, second, third)                                                   \
    MB_ARGUMENT(r0, first);                                                                        \
    MB_ARGUMENT(r1, second);                                                                       \
    MB_ARGUMENT(r2, third);                                                                        \
    __asm__ volatile("bl " routine : "+r"(r0), "+r"(r1), "+r"(r2) : : "r3", MB_CLOBBERS)
#define MB_CALL_4(routine, first, second, third, fourth)                                           \
    MB_ARGUMENT(r0, first);                                                                        \
    MB_ARGUMENT(r1, second);                                                                       \
    MB_ARGUMENT(r2, third);                                                                        \
    MB_ARGUMENT(r3, fourth);                                                                       \
    __asm__ volatile("bl " routine : "+r"(r0), "+r"(r1), "+r"(r2), "+r"(r3) : : MB_CLOBBERS)

MB_INLINE void mb_fe_add(mb_fe *out, const mb_fe *a, const mb_fe *b) {
    MB_CALL_3("mb_raw_add", out, a, b);
}

MB_INLINE void mb_fe_sub(mb_fe *out, const mb_fe *a, const mb_fe *b) {
    MB_CALL_3("mb_raw_sub", out, a, b);
}

MB_INLINE void mb_fe_mul(mb_fe *out, const mb_fe *a, const mb_fe *b) {
    MB_CALL_3("mb_raw_mul", out, a, b);
}

MB_INLINE void mb_fe_square(mb_fe *out, const mb_fe *a) { MB_CALL_2("mb_raw_square", out, a); }

MB_INLINE void mb_fe_mul_a24_add(mb_fe *out, const mb_fe *a, const mb_fe *b) {
    MB_CALL_3("mb_raw_mul_a24_add", out, a, b);
}

MB_INLINE void mb_fe_select(mb_fe *out, const mb_fe *a, unsigned bit) {
    MB_CALL_3("mb_raw_select", out, a, bit);
}

MB_INLINE void mb_fe_lookup(mb_fe *out, const mb_fe column[8], unsigned index) {
    MB_CALL_3("mb_raw_lookup", out, column, index);
}

#ifdef __ARM_FEATURE_DSP
#define MB_HAS_FUSED_SUMS
MB_INLINE void mb_fe_fused_add_twice(mb_fe *out, const mb_fe *a, const mb_fe *b) {
    MB_CALL_3("mb_raw_add_twice", out, a, b);
}

MB_INLINE void mb_fe_fused_add_sub(mb_fe *sum, mb_fe *difference, const mb_fe *a, const mb_fe *b) {
    MB_CALL_4("mb_raw_add_sub", sum, a, b, difference);
}
#endif

#endif
