/* It does not use the multiplier. */
#include "../msp430/xoodoo.S"
