/* These chips have as little RAM. */
#include "../msp430/edwards_two.c" /* NOLINT(bugprone-suspicious-include) */
