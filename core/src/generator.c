#include "blank.h"
#include "buffers.h"
#include "dialect.h"
#include "strobe.h"

/* A ratchet erases one block at a time, and must erase 16 bytes. Strobe Lite's block is this many
 * and its frame byte. */
enum { LEAST_RATE = 15 };

mb_status mb_generator_seed(mb_generator *generator, const mb_dialect *dialect,
                            const uint8_t *entropy, size_t length) {
    static const char name[] = "MirrorballGenerator";
    if (dialect == NULL || !mb_is_disco(dialect) || dialect->rate < LEAST_RATE || entropy == NULL ||
        length < MB_KEY_BYTES || mb_is_blank(entropy, length)) {
        return MB_BAD_ARGUMENT;
    }
    mb_strobe_init(&generator->strobe, dialect);
    mb_strobe_more(&generator->strobe, name, sizeof name - 1);
    mb_strobe_absorb(&generator->strobe, MB_OP_KEY, entropy, length);
    return MB_OK;
}

bool mb_generator_random(void *generator, uint8_t *out, size_t length) {
    mb_strobe *strobe = &((mb_generator *)generator)->strobe;
    if (strobe->dialect == NULL || !mb_is_buffer(out, length)) {
        return false;
    }
    mb_strobe_prf(strobe, out, length);
    mb_strobe_ratchet(strobe, 0, MB_KEY_BYTES);
    return true;
}
