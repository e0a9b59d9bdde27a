/* A batch as a loop. arch/x86_64 has the vector code. */
#include "mirrorball.h"

unsigned mb_batch_width(void) { return 1; }

void mb_x25519_batch(const mb_x25519_job *jobs, size_t count) {
    for (size_t i = 0; i < count; i++) {
        mb_x25519(jobs[i].out, jobs[i].scalar, jobs[i].point);
    }
}
