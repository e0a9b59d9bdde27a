#include "secrecy.h"

#if defined(__GNUC__) && MB_LIMB_BITS == 64
void mb_wipe(void *memory, size_t length) {
    __builtin_memset(memory, 0, length);
    __asm__ volatile("" : : "r"(memory) : "memory"); /* as if the zeros were then read */
}
#else
void mb_wipe(void *memory, size_t length) {
    volatile uint8_t *out = memory;
#ifdef MB_HAS_LOOSE_WORD
    for (; length >= sizeof(mb_loose_word); length -= sizeof(mb_loose_word)) {
        *(volatile mb_loose_word *)out = 0;
        out += sizeof(mb_loose_word);
    }
#endif
    for (size_t i = 0; i < length; i++) {
        out[i] = 0;
    }
}
#endif

/* The tests check that these are deep enough on the simulated targets. */
#if defined(__MSP430__)
enum { X25519_STACK_BYTES = 448, RISTRETTO_STACK_BYTES = 2112 };
#elif defined(__ARM_ARCH_6M__)
enum { X25519_STACK_BYTES = 896, RISTRETTO_STACK_BYTES = 2688 };
#elif MB_LIMB_BITS < 64
enum { X25519_STACK_BYTES = 704, RISTRETTO_STACK_BYTES = 2560 };
#else
enum { X25519_STACK_BYTES = 1536, RISTRETTO_STACK_BYTES = 4096 };
#endif

static void wipe_words(uint32_t *words, size_t count) {
#if MB_LIMB_BITS == 64
    mb_wipe(words, 4 * count);
#else
    for (size_t i = 0; i < count; i++) {
        ((volatile uint32_t *)words)[i] = 0;
    }
#endif
}

MB_NOINLINE void mb_wipe_x25519_stack(void) {
    uint32_t area[X25519_STACK_BYTES / 4];
    wipe_words(area, sizeof area / 4);
}

MB_NOINLINE void mb_wipe_ristretto_stack(void) {
    uint32_t area[RISTRETTO_STACK_BYTES / 4];
    wipe_words(area, sizeof area / 4);
}
