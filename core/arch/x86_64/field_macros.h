/* Field arithmetic for x86-64 with BMI2 and ADX.
 *
 * An element in memory is named by an offset and a base register. Results are left in r11:r8, and
 * rax, rbx, rcx, rdx and r12 to r15 are scratch. */

.macro function name
        .section .text.\name,"ax"
        .p2align 5
        .global \name
        .type   \name, @function
\name:
        endbr64
.endm

/* Defines mb_<name>, which needs ADX: see processor.h. */
.macro adx_function name
        function mb_\name
        .hidden mb_has_adx, mb_plain_\name
        cmpb    $0, mb_has_adx(%rip)
        je      mb_plain_\name
.endm

/* op element, w3:w0, with `rest` for the upper three words. */
.macro words op, rest, at, base, w0=%r8, w1=%r9, w2=%r10, w3=%r11
        \op     \at(\base), \w0
        \rest   \at+8(\base), \w1
        \rest   \at+16(\base), \w2
        \rest   \at+24(\base), \w3
.endm

.macro store at, base, w0=%r8, w1=%r9, w2=%r10, w3=%r11
        mov     \w0, \at(\base)
        mov     \w1, \at+8(\base)
        mov     \w2, \at+16(\base)
        mov     \w3, \at+24(\base)
.endm

/* Adds rcx * 2^256. What lies from bit 255 up enters word 0, times 19, so the result is below
 * 2^255 + 2^24. */
.macro fold
        add     %r11, %r11
        adc     %rcx, %rcx
        shr     %r11
        imul    $19, %rcx
        add     %rcx, %r8
        adc     $0, %r9
        adc     $0, %r10
        adc     $0, %r11
.endm

/* w3:w0 += rdx * x3:x0, on two chains of carries. w4 gets the fifth word. */
.macro add_row x0, x1, x2, x3, w0, w1, w2, w3, w4
        xor     %eax, %eax
        mulx    \x0, %rbx, \w4
        adcx    %rbx, \w0
        adox    \w4, \w1
        mulx    \x1, %rbx, \w4
        adcx    %rbx, \w1
        adox    \w4, \w2
        mulx    \x2, %rbx, \w4
        adcx    %rbx, \w2
        adox    \w4, \w3
        mulx    \x3, %rbx, \w4
        adcx    %rbx, \w3
        adox    %rax, \w4
        adcx    %rax, \w4
.endm

.macro add_row_at at, base, sums:vararg
        add_row \at(\base), \at+8(\base), \at+16(\base), \at+24(\base), \sums
.endm

/* The product is in r15 to r8. */
.macro reduce
        mov     $38, %edx
        add_row %r12, %r13, %r14, %r15, %r8, %r9, %r10, %r11, %rcx
        fold
.endm

/* The base of b may be rcx. */
.macro multiply a, a_base, b, b_base
        mov     \a(\a_base), %rdx
        mulx    \b(\b_base), %r8, %r9
        mulx    \b+8(\b_base), %rax, %r10
        add     %rax, %r9
        mulx    \b+16(\b_base), %rax, %r11
        adc     %rax, %r10
        mulx    \b+24(\b_base), %rax, %r12
        adc     %rax, %r11
        adc     $0, %r12
        mov     \a+8(\a_base), %rdx
        add_row_at \b, \b_base, %r9, %r10, %r11, %r12, %r13
        mov     \a+16(\a_base), %rdx
        add_row_at \b, \b_base, %r10, %r11, %r12, %r13, %r14
        mov     \a+24(\a_base), %rdx
        add_row_at \b, \b_base, %r11, %r12, %r13, %r14, %r15
        reduce
.endm

.macro square at, base
        /* The six cross products, in r14 to r9. */
        mov     \at(\base), %rdx
        mulx    \at+8(\base), %r9, %r10
        mulx    \at+16(\base), %rax, %r11
        mulx    \at+24(\base), %rbx, %r12
        mov     \at+24(\base), %rdx
        mulx    \at+8(\base), %rcx, %r13
        mulx    \at+16(\base), %r8, %r14
        add     %rax, %r10
        adc     %rbx, %r11
        adc     %rcx, %r12
        adc     %r8, %r13
        adc     $0, %r14
        mov     \at+8(\base), %rdx
        mulx    \at+16(\base), %rax, %rbx
        add     %rax, %r11
        adc     %rbx, %r12
        adc     $0, %r13
        adc     $0, %r14
        /* One chain doubles them, and the other adds the squares. */
        xor     %ecx, %ecx
        mulx    %rdx, %rbx, %r15
        mov     \at(\base), %rdx
        mulx    %rdx, %r8, %rax
        adcx    %r9, %r9
        adox    %rax, %r9
        adcx    %r10, %r10
        adox    %rbx, %r10
        adcx    %r11, %r11
        adox    %r15, %r11
        mov     \at+16(\base), %rdx
        mulx    %rdx, %rax, %rbx
        adcx    %r12, %r12
        adox    %rax, %r12
        adcx    %r13, %r13
        adox    %rbx, %r13
        mov     \at+24(\base), %rdx
        mulx    %rdx, %rax, %r15
        adcx    %r14, %r14
        adox    %rax, %r14
        adcx    %rcx, %r15
        adox    %rcx, %r15
        reduce
.endm

/* r11:r8 += 121666 * the element. */
.macro add_a24_times at, base
        mov     $121666, %edx
        add_row_at \at, \base, %r8, %r9, %r10, %r11, %rcx
        fold
.endm

/* The next five work on elements at offsets from rdi. A subtrahend, and both terms of a sum, must be
 * below 2^255 + 2^24, as products are. Then a sum that carries is below 2^25, and a difference that
 * borrows does so only once. */

/* r11:r8 -= the element. */
.macro subtract at
        xor     %eax, %eax
        mov     $38, %ecx
        words   sub, sbb, \at, %rdi
        cmovc   %rcx, %rax
        sub     %rax, %r8
        sbb     $0, %r9
        sbb     $0, %r10
        sbb     $0, %r11
.endm

/* The sum is left in r15:r12, and the difference in r11:r8. */
.macro add_sub a, b
        words   mov, mov, \a, %rdi
        words   mov, mov, \a, %rdi, %r12, %r13, %r14, %r15
        subtract \b
        xor     %eax, %eax
        words   add, adc, \b, %rdi, %r12, %r13, %r14, %r15
        cmovc   %rcx, %rax
        add     %rax, %r12
.endm

.macro add_sub_to sum, difference, a, b
        add_sub \a, \b
        store   \sum, %rdi, %r12, %r13, %r14, %r15
        store   \difference, %rdi
.endm

.macro mul_to out, a, b
        multiply \a, %rdi, \b, %rdi
        store   \out, %rdi
.endm

.macro square_to out, a
        square  \a, %rdi
        store   \out, %rdi
.endm

/* r11:r8 = entry `index` of the eight at `at`. cmov reads its operand whatever the condition. */
.macro lookup at, base, index
        words   mov, mov, \at, \base
.irp entry, 1, 2, 3, 4, 5, 6, 7
        cmpl    $\entry, \index
        words   cmove, cmove, \at+32*\entry, \base
.endr
.endm

.macro save
.irp register, %rbx, %r12, %r13, %r14, %r15
        push    \register
.endr
.endm

.macro restore
.irp register, %r15, %r14, %r13, %r12, %rbx
        pop     \register
.endr
.endm

/* A program keeps these protections only if every one of its objects has the notes: a stack that
 * cannot be executed, and CET's checks of indirect branches and of returns. */
        .section .note.GNU-stack,"",@progbits
        .section .note.gnu.property,"a",@note
        .p2align 3
        .long   4, 16, 5                /* the two sizes, and NT_GNU_PROPERTY_TYPE_0 */
        .asciz  "GNU"
        .long   0xC0000002, 4, 3, 0     /* X86_FEATURE_1_AND, its size, IBT | SHSTK, padding */
