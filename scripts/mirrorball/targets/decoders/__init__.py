"""One decoder for each instruction set. Coq and the MSP430 simulator have their own, on purpose."""
