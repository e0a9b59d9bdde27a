; Entry point and compiler helpers for the MSP430 firmware.

#include "../arch/msp430/multiplier.h"

        .section .text.serve,"ax"
; mspdebug starts each request at `serve`, with a part of the harness in r12, and stops at `served`.
        .global serve, served
serve:  mov     #stack_top, r1
        call    r12
served: jmp     served

; r12 * r13, on the hardware multiplier.
        .section .text.mpyi,"ax"
        .global __mspabi_mpyi
        .type   __mspabi_mpyi, @function
__mspabi_mpyi:
        mask_interrupts
        mov     r12, &MPYS
        mov     r13, &OP2
        mov     &RESLO, r12
        restore_interrupts
        ret
