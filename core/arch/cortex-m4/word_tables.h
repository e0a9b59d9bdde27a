/* The base point's tables for signing: one for each word of a scalar, 6 KB in all. */
#ifndef MB_WORD_TABLES_H
#define MB_WORD_TABLES_H

#include "mirrorball.h"

/* Tooth j of table i is 2^(32 i + 8 j) times the base point. */
extern const mb_table mb_word_tables[8];

#endif
