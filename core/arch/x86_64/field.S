/* field.c in the System V convention: out in rdi, a in rsi, b in rdx. */
#include "field_macros.h"

adx_function fe_mul
        save
        mov     %rdx, %rcx
        multiply 0, %rsi, 0, %rcx
        store   0, %rdi
        restore
        ret

adx_function fe_square
        save
        square  0, %rsi
        store   0, %rdi
        restore
        ret

adx_function fe_mul_a24_add
        push    %rbx
        words   mov, mov, 0, %rdx
        add_a24_times 0, %rsi
        store   0, %rdi
        pop     %rbx
        ret

/* A carry is worth 38. If adding that carries too, word 0 is below 38 and can take another. */
.macro add_or_sub first, rest
        words   mov, mov, 0, %rsi
        xor     %ecx, %ecx
        mov     $38, %esi
        words   \first, \rest, 0, %rdx
        mov     %rcx, %rax
        cmovc   %rsi, %rax
        \first  %rax, %r8
        \rest   %rcx, %r9
        \rest   %rcx, %r10
        \rest   %rcx, %r11
        cmovc   %rsi, %rcx
        \first  %rcx, %r8
        store   0, %rdi
        ret
.endm

function mb_fe_add
        add_or_sub add, adc

function mb_fe_sub
        add_or_sub sub, sbb

/* cmov reads its operand whatever the condition. */
function mb_fe_select
        words   mov, mov, 0, %rdi
        test    %edx, %edx
        words   cmovnz, cmovnz, 0, %rsi
        store   0, %rdi
        ret

function mb_fe_lookup
        lookup  0, %rsi, %edx
        store   0, %rdi
        ret
