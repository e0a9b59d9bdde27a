/* Start-up, and a console over semihosting. A C library's own semihosting does as well. */
#include "console.h"

#include <stdint.h>

enum { SYS_OPEN = 1, SYS_WRITEC = 3, SYS_READ = 6, FOR_READING = 0 };

static uintptr_t call_host(uintptr_t operation, const void *argument) {
    register uintptr_t r0 __asm__("r0") = operation;
    register const void *r1 __asm__("r1") = argument;
#if __ARM_ARCH_PROFILE == 'M'
    __asm__ volatile("bkpt 0xAB" : "+r"(r0) : "r"(r1) : "memory");
#elif defined(__thumb__) /* Cortex-A8, in either of its instruction sets */
    __asm__ volatile("svc 0xAB" : "+r"(r0) : "r"(r1) : "lr", "memory");
#else
    __asm__ volatile("svc 0x123456" : "+r"(r0) : "r"(r1) : "lr", "memory");
#endif
    return r0;
}

/* SYS_READC would be shorter, but a call to the host costs far more than a byte does. */
char console_get(void) {
    static char buffer[256];
    static uintptr_t input, next, filled;
    if (input == 0) {
        const uintptr_t console[3] = {(uintptr_t)":tt", FOR_READING, 3};
        input = call_host(SYS_OPEN, console);
    }
    if (next == filled) {
        const uintptr_t request[3] = {input, (uintptr_t)buffer, sizeof buffer};
        filled = sizeof buffer - call_host(SYS_READ, request); /* it returns what it did not fill */
        next = 0;
    }
    return buffer[next++];
}

void console_put(char byte) { call_host(SYS_WRITEC, &byte); }

/* The simulator loads every section in place, so there is no data to copy first. */
extern uint8_t stack_top[];
__attribute__((section(".vectors"))) const struct {
    uint8_t *stack;
    int (*reset)(void);
} start = {stack_top, main};
