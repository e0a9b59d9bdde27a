/* edwards_steps.c with the field arithmetic inlined. E to H are offsets in the point, and the
 * rest in the frame. */
#include "field_macros.h"

.set E, 0
.set F, 32
.set G, 64
.set H, 96
.set X, 0
.set Y, 32
.set Z, 64
.set T, 96
.set SUM, 128
.set DIFFERENCE, 160
.set ENTRY, 192
.set POINT, 224
.set INDEX, 232
.set FRAME, 240

.macro enter_with_xyz
        save
        sub     $FRAME, %rsp
        mov     %edx, INDEX(%rsp)
        mov     %rdi, POINT(%rsp)
        multiply E, %rdi, F, %rdi
        store   X, %rsp
        multiply G, %rdi, H, %rdi
        store   Y, %rsp
        multiply F, %rdi, G, %rdi
        store   Z, %rsp
.endm

.macro leave_frame
        add     $FRAME, %rsp
        restore
        ret
.endm

adx_function point_double
        enter_with_xyz
        mov     %rdi, %rsi
        mov     %rsp, %rdi
        words   mov, mov, X, %rdi
        xor     %ecx, %ecx
        words   add, adc, Y, %rdi
        adc     %ecx, %ecx
        fold
        store   T, %rdi
        square_to X, X
        square_to Y, Y
        square_to Z, Z
        square_to T, T
        add_sub X, Y
        store   X, %rdi, %r12, %r13, %r14, %r15
        store   G, %rsi
        store   H, %rsi, %r12, %r13, %r14, %r15
        xor     %ecx, %ecx
        words   add, adc, Z, %rdi
        adc     %ecx, %ecx
        words   add, adc, Z, %rdi
        adc     $0, %ecx
        fold
        store   F, %rsi
        words   mov, mov, X, %rdi
        subtract T
        store   E, %rsi
        leave_frame

/* The table's columns are at 0, 256 and 512 from rsi. */
.macro multiply_by_entry element, column
        lookup  256*\column, %rsi, INDEX(%rsp)
        store   ENTRY, %rdi
        mul_to  \element, \element, ENTRY
.endm

/* The entry is at rsi. */
.macro multiply_by_chosen element, column
        multiply \element, %rdi, 32*\column, %rsi
        store   \element, %rdi
.endm

.macro add_entry multiply_by, has_z=0
        enter_with_xyz
        multiply E, %rdi, H, %rdi
        mov     %rsp, %rdi
        store   T, %rdi
        add_sub_to SUM, DIFFERENCE, Y, X
        \multiply_by SUM, 0
        \multiply_by DIFFERENCE, 1
.if \has_z
        \multiply_by Z, 2
.endif
        \multiply_by T, (2+\has_z)
        mov     POINT(%rsp), %rsi
        add_sub SUM, DIFFERENCE
        store   E, %rsi
        store   H, %rsi, %r12, %r13, %r14, %r15
        add_sub Z, T
        store   F, %rsi
        store   G, %rsi, %r12, %r13, %r14, %r15
        leave_frame
.endm

adx_function point_add_entry
        add_entry multiply_by_entry

adx_function point_add_chosen
        add_entry multiply_by_chosen

adx_function point_add_addend
        add_entry multiply_by_chosen, 1
