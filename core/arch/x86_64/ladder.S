/* ladder.c with the field arithmetic inlined. rdi points at the ladder.
 * Every term of a sum or difference is a product, or what ladder.h allows. */
#include "field_macros.h"

.set T, 0
.set Z2, 32
.set X2, 64
.set X3, 96
.set Z3, 128
.set X1, 160

/* By ebp. */
.macro select out, a
        words   mov, mov, \out, %rdi
        test    %ebp, %ebp
        words   cmovnz, cmovnz, \a, %rdi
        store   \out, %rdi
.endm

/* With AA in T and BB in Z2: X2 = AA BB, T = E and Z2 = BB + 121666 E. */
.macro mix_squares
        mul_to  X2, T, Z2
        words   mov, mov, T, %rdi
        subtract Z2
        store   T, %rdi
        words   mov, mov, Z2, %rdi
        add_a24_times T, %rdi
        store   Z2, %rdi
.endm

adx_function ladder_double
        save
        add_sub_to T, Z2, X2, Z2
        square_to T, T
        square_to Z2, Z2
        mix_squares
        mul_to  Z2, Z2, T
        restore
        ret

/* The stack holds the position, the last position, and the bit before. */
adx_function ladder_climb
        save
        push    %rbp
        push    %r8
        push    %rcx
        push    %rdx
1:      mov     (%rsp), %ecx
        mov     %ecx, %eax
        shr     $3, %eax
        and     $7, %ecx
        movzbl  (%rsi,%rax), %eax
        shr     %cl, %eax
        and     $1, %eax
        mov     16(%rsp), %ebp
        mov     %eax, 16(%rsp)
        xor     %eax, %ebp

        add_sub_to T, Z2, X2, Z2
        add_sub_to X2, Z3, X3, Z3
        mul_to  X3, Z3, T
        select  T, X2
        mul_to  X2, X2, Z2
        select  Z2, Z3
        square_to T, T
        square_to Z2, Z2
        add_sub_to Z3, X2, X3, X2
        square_to X3, Z3
        square_to Z3, X2
        mix_squares
        mul_to  Z3, Z3, X1
        mul_to  Z2, Z2, T

        decl    (%rsp)
        mov     (%rsp), %eax
        cmp     8(%rsp), %eax
        jge     1b
        mov     16(%rsp), %eax
        add     $24, %rsp
        pop     %rbp
        restore
        ret
