/* ladder.S for a processor without ADX: see processor.h. */
#define mb_ladder_double mb_plain_ladder_double
#define mb_ladder_climb mb_plain_ladder_climb
#include "../../src/ladder.c" /* NOLINT(bugprone-suspicious-include) */
