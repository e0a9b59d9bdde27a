/* It does not use the multiplier. */
#include "../msp430/field_reduce.S"
