@ The simulator sets pc to `serve` for each request, and stops at `served`.
        .syntax unified
        .thumb
        .section .text.serve,"ax"
        .global serve, served
        .thumb_func
serve:  ldr     r0, =stack_top
        mov     sp, r0
        bl      harness_serve
served: b       served
