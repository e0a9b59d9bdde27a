/* Lets one build run on every x86-64 processor. A function that needs ADX or BMI first tests
 * mb_has_adx, and if that is false hands over to its twin mb_plain_*, which is the portable C. */
#ifndef MB_PROCESSOR_H
#define MB_PROCESSOR_H

#include <stdbool.h>

/* ADX, BMI1 and BMI2 (Intel since 2014, AMD since 2017). It is set once, as the program loads. */
extern __attribute__((visibility("hidden"))) bool mb_has_adx;

#endif
