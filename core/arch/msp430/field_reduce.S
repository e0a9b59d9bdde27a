/* void mb_fe_reduce(mb_fe *a)
 * Makes a, which is any 256-bit number, less than p = 2^255 - 19. `mirrorball verify` proves it.
 * Registers: r12 is a, and is kept; r13 and r14 are the limbs to add. */
    .section .text.mb_fe_reduce,"ax",@progbits
    .balign 2
    .global mb_fe_reduce
    .type mb_fe_reduce, @function
mb_fe_reduce:
    /* Bit 255 is worth 19. Folding it leaves v < 2^255 + 19 < 2p; add 19 more. */
    call #.Ltake_top_bit
    and #19, r14
    mov #38, r13
    sub r14, r13
    clr r14
    call #.Ladd
    /* If v + 19 has bit 255, the rest is v - p. If not, v < p, so take the 19 back. */
    call #.Ltake_top_bit
    mov r14, r13
    and #-19, r13

/* Adds the number whose lowest limb is r13, and whose other limbs are all r14. */
.Ladd:
    add r13, 0(r12)
    addc r14, 2(r12)
    addc r14, 4(r12)
    addc r14, 6(r12)
    addc r14, 8(r12)
    addc r14, 10(r12)
    addc r14, 12(r12)
    addc r14, 14(r12)
    addc r14, 16(r12)
    addc r14, 18(r12)
    addc r14, 20(r12)
    addc r14, 22(r12)
    addc r14, 24(r12)
    addc r14, 26(r12)
    addc r14, 28(r12)
    addc r14, 30(r12)
    ret

/* Clears bit 255. r14 becomes all ones if it was clear, and otherwise zero. */
.Ltake_top_bit:
    mov 30(r12), r14
    and #0x7FFF, 30(r12)
    rla r14
    subc r14, r14
    ret
    .size mb_fe_reduce, . - mb_fe_reduce
