/* void mb_sha512_compress(mb_sha512 *hash)
 * src/sha512_compress.c, in little more than half its time. It is tested, and not proved.
 * Registers: r0 = hash. Keeps r4 to r11.
 *
 * Names are those of FIPS 180-4, and a 64-bit word is two registers, the low half first. a is in
 * r0 and r1, and e in r2 and r3. Each round pushes both, so the other six variables need no moving:
 * they are what the three rounds before it pushed. */
        .syntax unified
        .thumb

.set B, 16
.set F, 24
.set C, 32
.set G, 40
.set D, 48
.set H, 56
.set BLOCK, 64 /* its offset in mb_sha512 */
.set BLOCK_BYTES, 128

/* Rotating a word by n is rotating each half, and then exchanging their top n bits. With
 * x = low ^ high, the exchange is an XOR of x << (32 - n) into both. From 32 up the halves swap. */
.macro rotate_halves low, high, n, from_low=r4, from_high=r5
.if \n < 32
        eor     r4, \from_low, \low, ror #\n
        eor     r5, \from_high, \high, ror #\n
.else
        eor     r4, \from_low, \high, ror #\n - 32
        eor     r5, \from_high, \low, ror #\n - 32
.endif
.endm

/* r4 and r5 get the XOR of two or three rotations of the word. It spoils r6 and r7. */
.macro rotations low, high, first, second, third=0
        eor     r6, \low, \high
        lsl     r7, r6, #32 - \first % 32
        eor     r7, r7, r6, lsl #32 - \second % 32
.if \third
        eor     r7, r7, r6, lsl #32 - \third % 32
.endif
        rotate_halves \low, \high, \first, r7, r7
        rotate_halves \low, \high, \second
.if \third
        rotate_halves \low, \high, \third
.endif
.endm

/* The same with a shift in place of the third, for the word in r2 and r3. */
.macro small_sigma first, second, shift
        rotations r2, r3, \first, \second
        eor     r4, r4, r2, lsr #\shift
        eor     r4, r4, r3, lsl #32 - \shift
        eor     r5, r5, r3, lsr #\shift
.endm

/* Sums are gathered in r8 and r9. */
.macro accumulate low=r4, high=r5
        adds    r8, r8, \low
        adc     r9, r9, \high
.endm

.macro load low, high, at
        ldr     \low, [sp, #\at]
        ldr     \high, [sp, #\at + 4]
.endm

/* The address of the word so many places on in the block, which is at lr. The top four bits of r0
 * are the present place, so that the sum wraps around by itself. */
.macro word_ahead address, places
        add     \address, r0, #\places << 28
        add     \address, lr, \address, lsr #25
.endm

        .section .text.mb_sha512_compress,"ax"
        .balign 4
        .global mb_sha512_compress
        .type   mb_sha512_compress, %function
mb_sha512_compress:
        push    {r4-r11, lr}
        add     lr, r0, #BLOCK
        add     r10, lr, #BLOCK_BYTES
        movw    r12, #:lower16:mb_sha512_round_constants
        movt    r12, #:upper16:mb_sha512_round_constants
        add     r11, r12, #80 * 8
1:      ldm     lr, {r4-r7}
        rev     r1, r5
        rev     r2, r4
        rev     r3, r7
        rev     r4, r6
        stm     lr!, {r1-r4}
        cmp     lr, r10
        bne     1b
/* The block holds words, and ends at r10. The constants run from r12 to r11. */
.irp word, 3, 2, 1
        ldrd    r4, r5, [r0, #8 * \word]
        ldrd    r6, r7, [r0, #32 + 8 * \word]
        push    {r4-r7}
.endr
        ldrd    r2, r3, [r0, #32]
        ldrd    r0, r1, [r0]
        sub     lr, r10, #BLOCK_BYTES

.Lround: /* lr is at this round's word, and r12 at its constant */
        push    {r0-r3}
        load    r4, r5, F
        load    r6, r7, G
        ldrd    r8, r9, [sp, #H]
        eors    r4, r6
        eors    r5, r7
        ands    r4, r2
        ands    r5, r3
        eors    r4, r6
        eors    r5, r7
        accumulate /* Ch */
        ldm     lr!, {r4, r5}
        ldm     r12!, {r6, r7}
        accumulate
        accumulate r6, r7
        rotations r2, r3, 14, 18, 41
        accumulate
/* The sum is T1. */
        load    r2, r3, D
        load    r4, r5, B
        load    r6, r7, C
        adds    r2, r2, r8
        adc     r3, r3, r9
        eors    r6, r4
        eors    r7, r5
        bics    r4, r6
        bics    r5, r7
        ands    r6, r0
        ands    r7, r1
        eors    r4, r6
        eors    r5, r7
        accumulate /* Maj, as (b & c) ^ (a & (b ^ c)) */
        rotations r0, r1, 28, 34, 39
        adds    r0, r8, r4
        adc     r1, r9, r5
        cmp     lr, r10
        bne     .Lround

/* After 16 rounds, the last three pushes move back to where the first three were. */
        add     lr, sp, #16 * 16
        pop     {r4-r9}
        stm     lr!, {r4-r9}
        pop     {r4-r9}
        stm     lr, {r4-r9}
        add     sp, #13 * 16
        push    {r0-r3}
        sub     lr, r10, #BLOCK_BYTES
        cmp     r12, r11
        beq     .Lfinish

/* The block becomes the next 16 words of the schedule. */
        movs    r0, #0
2:      word_ahead r2, 1
        word_ahead r4, 9
        add     r1, lr, r0, lsr #25
        ldrd    r2, r3, [r2]
        ldrd    r4, r5, [r4]
        ldrd    r8, r9, [r1]
        accumulate
        small_sigma 1, 8, 7
        word_ahead r2, 14
        accumulate
        ldrd    r2, r3, [r2]
        small_sigma 19, 61, 6
        accumulate
        str     r8, [r1]
        str     r9, [r1, #4]
        adds    r0, r0, #1 << 28
        bne     2b
        pop     {r0-r3}
        b       .Lround

.Lfinish: /* the stack has a and e, b and f, c and g, d and h */
        sub     r8, lr, #BLOCK
        sub     r9, lr, #32
3:      pop     {r0-r3}
        ldm     r8, {r4, r5}
        ldm     r9, {r6, r7}
        adds    r0, r0, r4
        adcs    r1, r5
        adds    r2, r2, r6
        adcs    r3, r7
        stm     r8!, {r0, r1}
        stm     r9!, {r2, r3}
        cmp     r9, lr
        bne     3b
        pop     {r4-r11, pc}
        .size   mb_sha512_compress, . - mb_sha512_compress
