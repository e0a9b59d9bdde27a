/* Runs micro-operations, and knows of every bit in a register or in memory whether it may depend on
 * a secret. scripts/mirrorball/audit translates a processor's instructions into them, and loads this.
 *
 * A value and its secrecy pass through the same operations. So a translation that loses a secret
 * also computes a wrong result, which the vectors then show. */
#include <stdbool.h>
#include <stdint.h>

enum { MEMORY_BYTES = 1 << 20, SLOTS = 1 << 16, MOST_OPERATIONS = 1 << 21 };
/* As in operations.py, which says what each does. */
enum { MOVE, AND, OR, XOR, ADD, SUBTRACT, ADD_THREE, CARRY, OVERFLOW, LESS, EQUAL, SELECT };
enum { SHIFT_LEFT = SELECT + 1, SHIFT_RIGHT, SHIFT_SIGNED, MULTIPLY, MULTIPLY_HIGH, DIVIDE };
enum { LEADING_ZEROS = DIVIDE + 1, DECLASSIFY, LOAD_1, LOAD_2, LOAD_4, STORE_1, STORE_2, STORE_4 };
enum { JUMP_IF = STORE_4 + 1, CHECK, PAUSE };
enum { SECRET_BRANCH = 1, SECRET_ADDRESS = 2 };
enum { UNTRANSLATED, PAUSED, BAD_ADDRESS, TOO_LONG };
/* MSP430's multiplier lies at one of two addresses. Its registers are counted from there. */
enum { MULTIPLIER_16 = 0x130, MULTIPLIER_32 = 0x4C0 };
enum { MPY = 0, MPYS = 2, MAC = 4, MACS = 6, OP2 = 8, RESLO = 0xA, SUMEXT = 0xE };
enum { MPY32L = 0x10, MPY32H = 0x12 };
enum { MAC32L = 0x18, MAC32H = 0x1A, OP2L = 0x20, OP2H = 0x22, RES0 = 0x24, RES3 = 0x2A };

typedef struct {
    uint32_t value, secret;
} word;

typedef struct {
    uint16_t code, out, a, b, c;
    uint32_t address; /* of its instruction, or 0 within a compiler's helper */
} operation;

typedef struct {
    uint32_t pc, caller, callee; /* the last jump from outside a helper, and where it went */
    uint32_t ram_start, ram_end, flash_start, flash_end;
    bool needs_alignment, has_multiplier;
    uint64_t jumps_left;
    word slots[SLOTS];
    operation operations[MOST_OPERATIONS];
    uint8_t values[MEMORY_BYTES], secrets[MEMORY_BYTES];
    uint32_t writers[MEMORY_BYTES]; /* the instruction that stored each secret byte */
    /* These are by half of an instruction's address. */
    uint32_t entries[MEMORY_BYTES / 2], helpers[MEMORY_BYTES / 2];
    uint8_t findings[MEMORY_BYTES / 2];
    /* The rest is private. */
    word factor, low_half_of_second, result[4], extension;
    bool is_wide, is_signed, accumulates;
} tracker;

static uint32_t all_if(uint32_t secret) { return secret != 0 ? UINT32_MAX : 0; }

/* A carry takes a secret to every higher bit. */
static uint32_t upwards(uint32_t secret) { return secret | (0U - secret); }

static uint32_t blamed(const tracker *t, const operation *op) {
    return op->address != 0 ? op->address : t->caller;
}

static void report(tracker *t, const operation *op, unsigned finding) {
    t->findings[blamed(t, op) / 2] |= (uint8_t)finding;
    if (op->address == 0) {
        t->helpers[t->caller / 2] = t->callee;
    }
}

static void multiply_on_peripheral(tracker *t, word second, bool second_is_wide) {
    const unsigned words = t->is_wide || second_is_wide ? 4 : 2;
    const int64_t if_signed = (int64_t)(int16_t)t->factor.value * (int16_t)second.value;
    const uint64_t product =
        t->is_signed ? (uint64_t)if_signed : (uint64_t)t->factor.value * second.value;
    uint32_t secret = t->factor.secret | second.secret;
    uint32_t sum = 0;
    for (unsigned i = 0; i < words; i++) {
        const word before = t->accumulates ? t->result[i] : (word){0, 0};
        sum = (sum >> 16) + before.value + (uint16_t)(product >> (16 * i));
        secret |= before.secret;
        t->result[i] = (word){(uint16_t)sum, (uint16_t)all_if(secret)};
    }
    t->extension = (word){sum >> 16, t->accumulates && secret != 0};
    if (t->is_signed) {
        t->extension = (word){(uint16_t)all_if(sum & 0x8000U), (uint16_t)all_if(secret)};
    }
}

static word joined(word low, word high) {
    return (word){(uint16_t)low.value | (high.value << 16), (uint16_t)low.secret | (high.secret << 16)};
}

static uint32_t in_multiplier(uint32_t address) {
    return address - (address >= MULTIPLIER_32 ? MULTIPLIER_32 : MULTIPLIER_16);
}

static word *multiplier_result(tracker *t, uint32_t offset) {
    if (offset >= RESLO && offset < SUMEXT) {
        return &t->result[(offset - RESLO) / 2];
    }
    if (offset >= RES0 && offset <= RES3) {
        return &t->result[(offset - RES0) / 2];
    }
    return offset == SUMEXT ? &t->extension : 0;
}

/* Signed 32-bit operations are not modelled, and so are refused. */
static bool write_multiplier(tracker *t, uint32_t offset, word data) {
    data = joined(data, (word){0, 0});
    if (offset <= MACS || offset == MPY32L || offset == MAC32L) {
        t->is_signed = offset == MPYS || offset == MACS;
        t->factor = data;
        t->is_wide = false;
        t->accumulates = offset == MAC || offset == MACS || offset == MAC32L;
    } else if (offset == MPY32H || offset == MAC32H) {
        t->factor = joined(t->factor, data);
        t->is_wide = true;
    } else if (offset == OP2) {
        multiply_on_peripheral(t, data, false);
    } else if (offset == OP2L && !t->is_signed) {
        t->low_half_of_second = data;
    } else if (offset == OP2H) {
        multiply_on_peripheral(t, joined(t->low_half_of_second, data), true);
    } else if (multiplier_result(t, offset)) {
        *multiplier_result(t, offset) = data;
    } else {
        return false;
    }
    return true;
}

static inline bool is_within(uint32_t address, unsigned size, uint32_t start, uint32_t end) {
    return address >= start && address <= end - size;
}

static inline uint32_t little_endian(const uint8_t *bytes, unsigned size) {
    const uint32_t low = size == 1 ? bytes[0] : bytes[0] | ((uint32_t)bytes[1] << 8);
    return size < 4 ? low : low | ((uint32_t)bytes[2] << 16) | ((uint32_t)bytes[3] << 24);
}

static inline bool find_address(tracker *t, const operation *op, unsigned size, uint32_t *address) {
    const word base = t->slots[op->a];
    const word offset = t->slots[op->b];
    if ((base.secret | offset.secret) != 0) {
        report(t, op, SECRET_ADDRESS);
    }
    *address = base.value + offset.value;
    return *address % size == 0 || !t->needs_alignment;
}

static inline bool load(tracker *t, const operation *op, unsigned size) {
    uint32_t at = 0;
    if (!find_address(t, op, size, &at)) {
        return false;
    }
    if (is_within(at, size, t->ram_start, t->ram_end) ||
        is_within(at, size, t->flash_start, t->flash_end)) {
        /* What a secret index chose is secret too. */
        const uint32_t chosen = all_if(t->slots[op->a].secret | t->slots[op->b].secret);
        const uint32_t secret = little_endian(t->secrets + at, size) | (chosen >> (32 - (8 * size)));
        t->slots[op->out] = (word){little_endian(t->values + at, size), secret};
        return true;
    }
    if (!t->has_multiplier || size != 2 || !multiplier_result(t, in_multiplier(at))) {
        return false;
    }
    t->slots[op->out] = *multiplier_result(t, in_multiplier(at));
    return true;
}

static inline bool store(tracker *t, const operation *op, unsigned size) {
    const word data = t->slots[op->c];
    uint32_t at = 0;
    if (!find_address(t, op, size, &at)) {
        return false;
    }
    if (!is_within(at, size, t->ram_start, t->ram_end)) {
        return t->has_multiplier && size == 2 && write_multiplier(t, in_multiplier(at), data);
    }
    const uint32_t writer = blamed(t, op);
    uint8_t *values = t->values + at;
    uint8_t *secrets = t->secrets + at;
    uint32_t *writers = t->writers + at;
    for (unsigned i = 0; i < size; i++) {
        values[i] = (uint8_t)(data.value >> (8 * i));
    }
    for (unsigned i = 0; i < size; i++) {
        secrets[i] = (uint8_t)(data.secret >> (8 * i));
    }
    for (unsigned i = 0; i < size; i++) {
        writers[i] = writer;
    }
    return true;
}

static inline uint32_t shifted(unsigned code, uint32_t value, uint32_t count) {
    const uint32_t fill = code == SHIFT_SIGNED ? 0U - (value >> 31) : 0;
    if (count >= 32) {
        return fill;
    }
    return code == SHIFT_LEFT ? value << count : ((value ^ fill) >> count) ^ fill;
}

static inline word shift(unsigned code, word a, word count) {
    return (word){shifted(code, a.value, count.value),
                  shifted(code, a.secret, count.value) | all_if(count.secret)};
}

static uint32_t leading_zeros(uint32_t value) {
    uint32_t count = 32;
    for (; value != 0; value >>= 1) {
        count--;
    }
    return count;
}

/* The first operation of the block at `pc`, or 0 if that is not translated yet. */
static inline const operation *block_at(const tracker *t, uint32_t pc) {
    const uint32_t index = pc < MEMORY_BYTES ? t->entries[pc / 2] : 0;
    return index != 0 ? &t->operations[index] : 0;
}

uint64_t tracker_bytes(void) { return sizeof(tracker); }

/* Runs from `pc`, and leaves there the address to go on from, or the one that faulted. */
/* NOLINTNEXTLINE(readability-function-cognitive-complexity): one flat case for each operation */
int tracker_run(tracker *t) {
    for (const operation *next = block_at(t, t->pc); next != 0;) {
        const operation *op = next++;
        const word a = t->slots[op->a];
        const word b = t->slots[op->b];
        const word *c = &t->slots[op->c];
        const uint32_t either = a.secret | b.secret;
        word *out = &t->slots[op->out];
        bool is_mapped = true;
        switch (op->code) {
        case MOVE:
            *out = a;
            break;
        case AND: /* a public zero hides the other bit */
            *out = (word){a.value & b.value, either & (a.value | a.secret) & (b.value | b.secret)};
            break;
        case OR: /* and so does a public one */
            *out = (word){a.value | b.value, either & (~a.value | a.secret) & (~b.value | b.secret)};
            break;
        case XOR:
            *out = (word){a.value ^ b.value, either};
            break;
        case ADD:
            *out = (word){a.value + b.value, upwards(either)};
            break;
        case SUBTRACT:
            *out = (word){a.value - b.value, upwards(either)};
            break;
        case ADD_THREE:
            *out = (word){a.value + b.value + c->value, upwards(either | c->secret)};
            break;
        case CARRY:
            *out = (word){(uint32_t)(((uint64_t)a.value + b.value + c->value) >> 32),
                          (either | c->secret) != 0};
            break;
        case OVERFLOW:
            *out = (word){((a.value ^ c->value) & (b.value ^ c->value)) >> 31,
                          (either | c->secret) >> 31};
            break;
        case LESS:
            *out = (word){a.value < b.value, either != 0};
            break;
        case EQUAL: /* public bits that differ settle it */
            *out = (word){a.value == b.value, either != 0 && ((a.value ^ b.value) & ~either) == 0};
            break;
        case SELECT: {
            const word chosen = c->value != 0 ? a : b;
            const uint32_t may_differ = either | (a.value ^ b.value);
            *out = (word){chosen.value, c->secret != 0 ? may_differ : chosen.secret};
            break;
        }
        case SHIFT_LEFT:
            *out = shift(SHIFT_LEFT, a, b);
            break;
        case SHIFT_RIGHT:
            *out = shift(SHIFT_RIGHT, a, b);
            break;
        case SHIFT_SIGNED:
            *out = shift(SHIFT_SIGNED, a, b);
            break;
        case MULTIPLY:
            *out = (word){a.value * b.value, upwards(either)};
            break;
        case MULTIPLY_HIGH:
            *out = (word){(uint32_t)(((uint64_t)a.value * b.value) >> 32), all_if(either)};
            break;
        case DIVIDE:
            *out = (word){b.value != 0 ? a.value / b.value : 0, all_if(either)};
            break;
        case LEADING_ZEROS:
            *out = (word){leading_zeros(a.value), all_if(a.secret) & 63U};
            break;
        case DECLASSIFY:
            *out = (word){a.value, 0};
            break;
        case LOAD_1:
            is_mapped = load(t, op, 1);
            break;
        case LOAD_2:
            is_mapped = load(t, op, 2);
            break;
        case LOAD_4:
            is_mapped = load(t, op, 4);
            break;
        case STORE_1:
            is_mapped = store(t, op, 1);
            break;
        case STORE_2:
            is_mapped = store(t, op, 2);
            break;
        case STORE_4:
            is_mapped = store(t, op, 4);
            break;
        case JUMP_IF:
            if (a.secret != 0 || (a.value != 0 && b.secret != 0)) {
                report(t, op, SECRET_BRANCH);
            }
            if (a.value != 0) {
                t->pc = b.value & ~1U;
                if (op->address != 0) {
                    t->caller = op->address;
                    t->callee = t->pc;
                }
                if (--t->jumps_left == 0) {
                    return TOO_LONG;
                }
                next = block_at(t, t->pc);
            }
            break;
        case CHECK:
            if (either != 0) {
                report(t, op, c->value);
            }
            break;
        default:
            t->pc = a.value;
            return PAUSED;
        }
        if (!is_mapped) {
            t->pc = blamed(t, op);
            return BAD_ADDRESS;
        }
    }
    return UNTRANSLATED;
}
