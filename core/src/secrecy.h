/* Keeps secrets out of branches, and off the stack once a call has returned. */
#ifndef MB_SECRECY_H
#define MB_SECRECY_H

#include "limbs.h"
#include "stack_wipe.h"

#ifdef __GNUC__
#define MB_NOINLINE __attribute__((noinline))
#define MB_UNROLLED _Pragma("GCC unroll 30")
#else
#define MB_NOINLINE
#define MB_UNROLLED
#endif

/* For a function that erases the stack on its caller's behalf. An unoptimised frame has padding,
 * which would keep what lay there before. */
#if defined(__GNUC__) && !defined(__OPTIMIZE__)
#define MB_FRAMELESS inline __attribute__((always_inline))
#else
#define MB_FRAMELESS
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

#ifdef MB_VALGRIND
#include <valgrind/memcheck.h>
#define MB_MARK_PUBLIC(variable) (void)VALGRIND_MAKE_MEM_DEFINED(&(variable), sizeof(variable))
#elif defined(MB_AUDIT) /* `mirrorball audit` finds the instruction and the register by the label */
#define MB_MARK_PUBLIC(variable) __asm__ volatile("mb_public_%=_%0: nop" : "+r"(variable))
#elif defined(__GNUC__) /* so that the audited code is otherwise the same as this */
#define MB_MARK_PUBLIC(variable) __asm__ volatile("" : "+r"(variable))
#else
#define MB_MARK_PUBLIC(variable) (void)0
#endif

/* Marks a verdict on secrets, such as "the tag is wrong", that the peer learns anyway. It also
 * erases the frames of the comparison that gave it. */
#define MB_DECLASSIFY(variable)                                                                    \
    do {                                                                                           \
        MB_MARK_PUBLIC(variable);                                                                  \
        mb_wipe_bytes_stack();                                                                     \
    } while (0)

#endif
