/* src/field_invert.c, which explains the method, in half the flash that the compiler needs.
 * It is tested, and not proved.
 *
 * A number is 18 signed words of weight 2^15, 36 bytes. The space holds g, e, f, d and a spare. */
#include "multiplier.h"

#define ELEMENT 32
#define NUMBER 36
/* The frame. f, d and the spare take turns in three places. */
#define BATCHES_LEFT 0
#define ZETA 2
#define F 4
#define D 6
#define SPARE 8
#define SPACE 10

        .section .text.mb_fe_invert_first,"ax"
        .balign 2

/* Leaves r4 @r13 + r5 @r14 in the multiplier, and steps both pointers. */
.macro dot
        mov     r4, &MPYS
        .word   0x4DB2, OP2 /* mov @r13+, &OP2, which LLVM rejects */
        mov     r5, &MACS
        .word   0x4EB2, OP2 /* mov @r14+, &OP2 */
.endm

.macro accumulate
        add     &RESLO, r10
        addc    &RESHI, r11
.endm

.macro store_digit place
        mov     r10, r15
        and     #0x7FFF, r15
        mov     r15, \place
.endm

/* The number at r12 = (r4 x + r5 y) / 2^15 (mod p), with x at r13 and y at r14. r12 may be r14.
 * Then r4 and r5 trade places with r6 and r7, the other row. Keeps r13 and r14. */
        .type   apply_row, @function
apply_row:
        mask_interrupts
        dot
        mov     &RESLO, r10
        mov     &RESHI, r11
        mov     r10, &MPYS
        mov     #0x4A1B, &OP2 /* 1 / 19 modulo 2^15 */
        mov     &RESLO, r9
        and     #0x7FFF, r9
/* Adding r9 p clears the low digit. The sum r11:r10 stays between -2^31 and 2^31. */
        mov     r9, &MPYS
        mov     #-19, &OP2
        accumulate
        mov     #17, r8
1:      rla     r10
        rlc     r11
        mov     r11, r10
        subc    r11, r11
        inv     r11
/* The sum is now shifted right by 15 bits, with its sign. */
        dot
        accumulate
        store_digit 0(r12)
        incd    r12
        dec     r8
        jne     1b
        restore_interrupts
/* The last pair of digits has the weight 2^255. */
        add     r9, r10
        adc     r11
        store_digit -2(r12)
        rla     r10
        rlc     r11
        mov     r11, 0(r12)
        mov     r4, r10
        mov     r5, r11
        mov     r6, r4
        mov     r7, r5
        mov     r10, r6
        mov     r11, r7
        sub     #NUMBER, r13
        sub     #NUMBER, r14
        ret
        .size   apply_row, . - apply_row

/* Applies both rows to x at r13 and y at r14. Returns the new x, in the old spare, in r13. */
        .type   apply, @function
apply:
        mov     SPARE+2(r1), r12
        call    #apply_row
        mov     r14, r12
        call    #apply_row
        mov     r13, r12
        mov     SPARE+2(r1), r13
        mov     r12, SPARE+2(r1)
        ret
        .size   apply, . - apply

/* One division step on a pair. r12 = -1 if g is even, and r13 = -1 if the step swaps. */
.macro step of_f, of_g
        mov     \of_f, r15
        bic     r12, r15
        xor     r13, r15
        sub     r13, r15
        add     r15, \of_g
        mov     \of_g, r15
        and     r13, r15
        add     r15, \of_f
.endm

/* void mb_fe_invert_first(mb_inversion *space)
 * Registers: r12 = space. Keeps r4 to r10, but not the multiplier's. */
        .type   mb_fe_invert_first, @function
        .global mb_fe_invert_first
mb_fe_invert_first:
.irp register, r4, r5, r6, r7, r8, r9, r10, r12
        push    \register
.endr
        mov     r12, r10
        call    #mb_fe_reduce
        mov     r10, r14
        mov     #(4 * NUMBER - ELEMENT) / 2, r8
1:      clr     ELEMENT(r14)
        incd    r14
        dec     r8
        jne     1b
        inc     NUMBER(r10)
        mov     #-19, 72(r10)
        inc     106(r10)
/* e = 1, f = 2^255 - 19 and d = 0. */
        add     #ELEMENT, r14
.rept 3
        push    r14
        sub     #NUMBER, r14
.endr
        push    #-1
        push    #40
/* g becomes digits in place: all from each word up moves left, and that word moves back. */
2:      mov     r10, r13
3:      rra     r8
        rlc     0(r13)
        rlc     r8
        incd    r13
        cmp     r14, r13
        jne     3b
        clrc
        rrc     @r10+
        cmp     r14, r10
        jne     2b

/* A batch: r8 and r9 are the low digits of f and g, and r4 to r7 the negated matrix. */
4:      mov     F(r1), r13
        mov     SPACE(r1), r14
        mov     @r13, r8
        mov     @r14, r9
        mov     ZETA(r1), r10
        mov     #-1, r4
        clr     r5
        clr     r6
        mov     #-1, r7
        mov     #15, r11
5:      bit     #1, r9
        subc    r12, r12
        bit     #0x8000, r10
        subc    r13, r13
        bis     r12, r13
        inv     r13
        step    r8, r9
        step    r4, r6
        step    r5, r7
        xor     r13, r10
        dec     r10
        rra     r9
        rla     r4
        rla     r5
        dec     r11
        jne     5b
        mov     r10, ZETA(r1)
        mov     F(r1), r13
        call    #apply
        mov     r13, F(r1)
        mov     D(r1), r13
        add     #NUMBER, r14
        call    #apply
        mov     r13, D(r1)
        dec     BATCHES_LEFT(r1)
        jne     4b

/* f is 1 or -1, whose bit 1 is its sign. f d = (2^14 f d + 2^14 f d) / 2^15 replaces g. */
        mov     F(r1), r4
        bit     #2, 0(r4)
        mov     #0x8000, r4
        rrc     r4
        mov     r4, r5
        mov     r13, r14
        add     #SPACE, r1
        mov     @r1, r12
        call    #apply_row
/* r12 is at the top digit. The digits become words again, from the top. */
        pop     r14
        mov     r12, r10
6:      decd    r10
        rla     0(r10)
        mov     r12, r13
        rra     @r13
        rlc     r8
7:      decd    r13
        rra     r8
        rrc     @r13
        rlc     r8
        cmp     r10, r13
        jne     7b
        cmp     r14, r10
        jne     6b
/* Word 16 is a small t, and word 17 its sign. 38 t is added as a 256-bit number, which for a
 * negative t is 2^256 = 38 too large, so t - 1 is used. */
        mov     @r12, r11
        add     #ELEMENT, r14
        mov     @r14, r9
        add     r11, r9
        mask_interrupts
        mov     r9, &MPYS
        mov     #38, &OP2
        mov     &RESLO, 0(r14)
        restore_interrupts
        mov     #14, r8
8:      incd    r12
        mov     r11, 0(r12)
        dec     r8
        jne     8b
        mov     r10, r12
        mov     r10, r13
.irp register, r10, r9, r8, r7, r6, r5, r4
        pop     \register
.endr
        br      #mb_fe_add
        .size   mb_fe_invert_first, . - mb_fe_invert_first
