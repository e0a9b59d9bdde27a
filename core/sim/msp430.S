; Entry point and compiler helpers for the MSP430 firmware.

        .section .text.serve,"ax"
; mspdebug starts each request at `serve`, and stops at `served`.
        .global serve, served
serve:  mov     #stack_top, r1
        call    #harness_serve
served: jmp     served

; r12 * r13, on the hardware multiplier.
        .section .text.mpyi,"ax"
        .global __mspabi_mpyi
        .type   __mspabi_mpyi, @function
__mspabi_mpyi:
        mov     r12, &0x130
        mov     r13, &0x138
        mov     &0x13A, r12
        ret
