/* Starts a Cortex-A8 for qemu_main.c. */
        .syntax unified
        .arm
        .section .vectors,"ax"
        .balign 32
        .global qemu_vectors
        .type   qemu_vectors, %function
qemu_vectors:
        b       reset
        .rept   7
        b       fault
        .endr

fault:  ldr     sp, =stack_top
        blx     qemu_fault

reset:  ldr     sp, =stack_top
        ldr     r0, =qemu_vectors
        mcr     p15, 0, r0, c12, c0, 0  /* VBAR */
        mov     r0, #0xf00000
        mcr     p15, 0, r0, c1, c0, 2   /* CPACR: NEON may be used */
        isb
        mov     r0, #0x40000000
        vmsr    fpexc, r0               /* and it is on */

/* An unaligned access needs normal memory, and so the MMU. Each megabyte maps to itself. */
        ldr     r0, =sections
        mcr     p15, 0, r0, c2, c0, 0   /* TTBR0 */
        ldr     r1, =0xc0e              /* a section: cached, and open to reads and writes */
1:      str     r1, [r0], #4
        adds    r1, #0x100000
        bcc     1b
        mov     r0, #1
        mcr     p15, 0, r0, c3, c0, 0   /* DACR */
        dsb
        mrc     p15, 0, r0, c1, c0, 0
        orr     r0, #1
        mcr     p15, 0, r0, c1, c0, 0   /* SCTLR */
        isb
        blx     qemu_reset

        .section .bss.sections,"aw",%nobits
        .balign 16384
sections:
        .space  16384
