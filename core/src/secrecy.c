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

#ifdef MB_HAS_RED_ZONE
MB_NOINLINE void mb_leave_red_zone(void) { __asm__ volatile(""); }
#endif

#ifndef MB_WIPE_STACK
#define DEFINE_WIPE(name, bytes)                                                                   \
    MB_NOINLINE void name(void) {                                                                  \
        uint32_t area[((bytes) + 3) / 4];                                                          \
        mb_wipe(area, sizeof area);                                                                \
    }
DEFINE_WIPE(mb_wipe_bytes_stack, MB_BYTES_STACK)
DEFINE_WIPE(mb_wipe_block_stack, MB_BLOCK_STACK)
DEFINE_WIPE(mb_wipe_symmetric_stack, MB_SYMMETRIC_STACK)
DEFINE_WIPE(mb_wipe_x25519_stack, MB_X25519_STACK)
DEFINE_WIPE(mb_wipe_comb_stack, MB_COMB_STACK)
DEFINE_WIPE(mb_wipe_ristretto_stack, MB_RISTRETTO_STACK)
DEFINE_WIPE(mb_wipe_signature_stack, MB_SIGNATURE_STACK)
#endif
