/* void mb_fe_reduce(mb_fe *a)
 * Makes a, which is any 256-bit number, less than p = 2^255 - 19. `mirrorball verify` proves it.
 * Registers: r0 is a, and is kept; r1 and r2 are the words to add; r3 is scratch. */
    .syntax unified
    .thumb

/* Clears bit 255. r2 becomes all ones if it was clear, and otherwise zero. */
.macro take_top_bit
    ldr r3, [r0, #28]
    lsls r3, r3, #1
    sbcs r2, r2
    lsrs r3, r3, #1
    str r3, [r0, #28]
.endm

/* Adds the number whose lowest word is r1, and whose other words are all r2. */
.macro add_small
    ldr r3, [r0]
    adds r3, r3, r1
    str r3, [r0]
.irp offset, 4, 8, 12, 16, 20, 24, 28
    ldr r3, [r0, #\offset]
    adcs r3, r2
    str r3, [r0, #\offset]
.endr
.endm

    .section .text.mb_fe_reduce,"ax",%progbits
    .balign 2
    .global mb_fe_reduce
    .type mb_fe_reduce, %function
mb_fe_reduce:
    /* Bit 255 is worth 19. Folding it leaves v < 2^255 + 19 < 2p; add 19 more. */
    movs r2, #0
    take_top_bit
    movs r3, #19
    ands r3, r2
    movs r1, #38
    subs r1, r1, r3
    movs r2, #0
    add_small
    /* If v + 19 has bit 255, the rest is v - p. If not, v < p, so take the 19 back. */
    take_top_bit
    movs r3, #18
    mvns r1, r3
    ands r1, r2
    add_small
    bx lr
    .size mb_fe_reduce, . - mb_fe_reduce
