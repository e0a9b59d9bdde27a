/* The hardware multiplier's registers, for assembly that is written by hand. */
#ifndef MB_MULTIPLIER
#define MB_MULTIPLIER 0x130
#endif

#define MPYS MB_MULTIPLIER + 0x2
#define MACS MB_MULTIPLIER + 0x6
#define OP2 MB_MULTIPLIER + 0x8
#define RESLO MB_MULTIPLIER + 0xA
#define RESHI MB_MULTIPLIER + 0xC
