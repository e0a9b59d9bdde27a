/* Keeps secrets out of branches, and off the stack once a call has returned. */
#ifndef MB_SECRECY_H
#define MB_SECRECY_H

#include "limbs.h"

#ifdef __GNUC__
#define MB_NOINLINE __attribute__((noinline))
#define MB_UNROLLED _Pragma("GCC unroll 30")
#else
#define MB_NOINLINE
#define MB_UNROLLED
#endif

/* An optimiser that knows a value to be all zeros or all ones turns masking into a branch. */
static inline mb_limb mb_opaque(mb_limb value) {
#ifdef __GNUC__
    __asm__("" : "+r"(value));
    return value;
#else
    const volatile mb_limb hidden = value;
    return hidden;
#endif
}

/* All ones for 1, zero for 0. */
static inline mb_limb mb_mask_of(unsigned bit) { return mb_opaque((mb_limb)(0U - (mb_limb)bit)); }

/* Marks a verdict on secrets, such as "the tag is wrong", that the peer learns anyway. */
#ifdef MB_VALGRIND
#include <valgrind/memcheck.h>
#define MB_DECLASSIFY(variable) (void)VALGRIND_MAKE_MEM_DEFINED(&(variable), sizeof(variable))
#else
#define MB_DECLASSIFY(variable) (void)0
#endif

/* Each erases the stack that the caller's last MB_NOINLINE callee used. The field arithmetic
 * does not wipe its own temporaries, which would cost a tenth of its time. */
void mb_wipe_x25519_stack(void);
void mb_wipe_ristretto_stack(void);

#endif
