/* Times a row on the host, and libsodium's function or an outside one in the same way. */
#include <stdint.h>

extern uint8_t bench_failed;
int (*bench_peer)(uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t);
uintptr_t bench_peer_arguments[6];

void run_peer(void) {
    const uintptr_t *a = bench_peer_arguments;
    bench_failed |= bench_peer(a[0], a[1], a[2], a[3], a[4], a[5]) != 0;
}

void (*bench_outside)(uintptr_t, uintptr_t, uintptr_t, uintptr_t);
uintptr_t bench_arguments[4];

void run_outside(void) {
    bench_outside(bench_arguments[0], bench_arguments[1], bench_arguments[2], bench_arguments[3]);
}

/* Ticks of the time-stamp counter, or 0 where there is none. */
uint64_t bench_ticks(void (*run)(void)) {
#ifdef __x86_64__
    const uint64_t start = __builtin_ia32_rdtsc();
    run();
    return __builtin_ia32_rdtsc() - start;
#else
    run();
    return 0;
#endif
}
