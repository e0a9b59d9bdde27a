/* Fills every vector and mask register that this x86-64 has, and sees that a wipe clears them. */
#include "expect.h"
#include "stack_wipe.h"

#include <stdio.h>

#ifdef MB_HAS_RED_ZONE
#include <cpuid.h>

/* As xsave lays the registers out. Its components are SSE's, AVX's, and three of AVX-512's. */
enum { COMPONENTS = 0xE6, SSE_OFFSET = 160, SSE_BYTES = 256, HEADER = 512 };
static uint8_t before[4096] __attribute__((aligned(64))), after[4096] __attribute__((aligned(64)));
static bool is_register[sizeof before];

static void fill(unsigned component) {
    unsigned bytes = SSE_BYTES, offset = SSE_OFFSET, ecx = 0, edx = 0;
    if (component > 1) {
        __cpuid_count(0xD, component, bytes, offset, ecx, edx);
    }
    for (unsigned at = offset; at < offset + bytes; at++) {
        before[at] = 0xA5;
        is_register[at] = true;
    }
}

static void clears_every_register(void) {
    unsigned present = 0, high = 0;
    __asm__("xgetbv" : "=a"(present), "=d"(high) : "c"(0));
    present &= COMPONENTS;
    __asm__ volatile("xsave %0" : "+m"(before) : "a"(present), "d"(0));
    before[HEADER] = (uint8_t)present;
    for (unsigned component = 0; component < 8; component++) {
        if ((present >> component) & 1U) {
            fill(component);
        }
    }
    __asm__ volatile("xrstor %0" : : "m"(before), "a"(present), "d"(0) : "memory");
    mb_clear_vectors();
    __asm__ volatile("xsave %0" : "+m"(after) : "a"(present), "d"(0));
    for (size_t at = 0; at < sizeof after; at++) {
        EXPECT(!is_register[at] || after[at] == 0);
    }
}
#endif

int main(void) {
#ifdef MB_HAS_RED_ZONE
    clears_every_register();
#endif
    puts("all kept");
    return 0;
}
