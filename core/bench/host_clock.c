/* Times a row on the host, and libsodium's X25519 or an outside function in the same way. */
#include <stdint.h>

extern uint8_t bench_result[], bench_secret[], bench_point[];
int (*bench_peer)(uint8_t *, const uint8_t *, const uint8_t *);

void run_peer(void) { bench_peer(bench_result, bench_secret, bench_point); }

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
