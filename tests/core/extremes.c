/* Runs the arithmetic on batches of inputs, fast enough to try tens of thousands. */
#include "edwards.h"
#include "ladder.h"

enum { BATCH = 12, RESULTS = 9 };

mb_fe inputs[BATCH * 4];
uint8_t outputs[BATCH][RESULTS][32];

static void encode_all(size_t row, mb_fe *results, size_t count) {
    for (size_t i = 0; i < count; i++) {
        mb_fe_encode(outputs[row][i], &results[i]);
    }
}

void run_field(void) {
    for (size_t row = 0; row < BATCH; row++) {
        const mb_fe *a = &inputs[4 * row];
        const mb_fe *b = a + 1;
        static mb_fe results[RESULTS];
        mb_fe_add(&results[0], a, b);
        mb_fe_sub(&results[1], a, b);
        mb_fe_mul(&results[2], a, b);
        mb_fe_square(&results[3], a);
        mb_fe_mul_a24_add(&results[4], a, b);
        mb_fe_add_sub(&results[5], &results[6], a, b);
        results[7] = *a;
        mb_fe_select(&results[7], b, (unsigned)row % 2);
        mb_fe_lookup(&results[8], inputs, (unsigned)row % 8);
        encode_all(row, results, RESULTS);
    }
}

void run_inverse(void) {
    for (size_t row = 0; row < BATCH; row++) {
        mb_fe inverse;
        mb_fe_invert(&inverse, &inputs[4 * row]);
        encode_all(row, &inverse, 1);
    }
}

/* x86-64 and Cortex-M4 have their own field operations inside these. */
void run_ladder(void) {
    for (size_t row = 0; row < BATCH; row++) {
        const mb_fe *in = &inputs[4 * row];
        const uint8_t scalar = (uint8_t)(row % 2);
        mb_ladder doubled = {.x2 = in[0], .z2 = in[1]};
        mb_ladder stepped = {.x2 = in[0], .z2 = in[1], .x3 = in[2], .z3 = in[3], .x1 = in[1]};
        mb_ladder_double(&doubled);
        mb_ladder_climb(&stepped, &scalar, 0, 0, 0);
        mb_fe results[] = {doubled.x2, doubled.z2, stepped.x2, stepped.z2, stepped.x3, stepped.z3};
        encode_all(row, results, 6);
    }
}

void run_edwards(void) {
    static mb_table table;
    for (size_t row = 0; row < BATCH; row++) {
        const mb_fe *in = &inputs[4 * row];
        mb_point doubled = {in[0], in[1], in[2], in[3]};
        mb_point sum = doubled;
        table.half_sum[row % 8] = table.dxy[row % 8] = in[1];
        table.half_difference[row % 8] = in[3];
        mb_point_double(&doubled);
        mb_point_add_entry(&sum, &table, (unsigned)row % 8);
        mb_fe results[] = {doubled.e, doubled.f, doubled.g, doubled.h, sum.e, sum.f, sum.g, sum.h};
        encode_all(row, results, 8);
    }
}
