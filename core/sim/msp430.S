; Entry point and compiler helpers for the MSP430 firmware.

        .section .text.serve,"ax"
; The simulator sets pc to `serve` for each request, and stops at `served`.
        .global serve, served
serve:  mov     #stack_top, r1
        call    #harness_serve
served: jmp     served

; r12 * r13, on the hardware multiplier.
        .section .text.mpyi,"ax"
        .global __mspabi_mpyi
__mspabi_mpyi:
        mov     r12, &0x130
        mov     r13, &0x138
        mov     &0x13A, r12
        ret

; r13:r12 shifted left by r14.
        .section .text.slll,"ax"
        .global __mspabi_slll
1:      add     r12, r12
        addc    r13, r13
__mspabi_slll:
        dec.b   r14
        jge     1b
        ret

; r13:r12 shifted right by r14.
        .section .text.srll,"ax"
        .global __mspabi_srll
1:      clrc
        rrc     r13
        rrc     r12
__mspabi_srll:
        dec.b   r14
        jge     1b
        ret
