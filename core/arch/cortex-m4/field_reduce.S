/* It runs too seldom to need code of its own. */
#include "../cortex-m0plus/field_reduce.S"
