/* Runs a function on a stack that the tests can read. */
#include <stdint.h>
#include <ucontext.h>

uint8_t own_stack[32768];

void call_on_own_stack(void (*function)(void)) {
    static ucontext_t caller, callee;
    (void)getcontext(&callee);
    callee.uc_stack.ss_sp = own_stack;
    callee.uc_stack.ss_size = sizeof own_stack;
    callee.uc_link = &caller;
    makecontext(&callee, function, 0);
    swapcontext(&caller, &callee);
}
