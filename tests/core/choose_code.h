/* Lets a test run either half of the x86-64 code, whatever the processor says. Valgrind runs ADX,
 * but says that it has none. */
#include <stdbool.h>
#include <stddef.h>

extern bool mb_has_adx __attribute__((weak)); /* the portable core lacks it */

/* The one argument is "adx" or "plain". */
static void choose_code(int argc, char **argv) {
    if (&mb_has_adx != NULL && argc == 2) {
        mb_has_adx = argv[1][0] == 'a';
    }
}
