/* A cycle-counting MSP430F2617: the classic instruction set, the memory map and the multiplier.
 * It stops at anything that real hardware would get wrong without saying so.
 * scripts/mirrorball/targets/msp430.py loads it. */
#include <stdbool.h>
#include <stdint.h>

enum { PC, SP, SR, CG };
enum { CARRY = 1, ZERO = 2, NEGATIVE = 4, OVERFLOW = 0x100 };
enum { MPY = 0x130, MAC = 0x134, OP2 = 0x138, RESLO = 0x13A, RESHI = 0x13C, SUMEXT = 0x13E };
enum { RAM_START = 0x1100, FLASH_START = 0x3100 };
enum { MOV = 4, ADD, ADDC, SUBC, SUB, CMP, DADD, BIT, BIC, BIS, XOR, AND };
enum { RRC, SWPB, RRA, SXT, PUSH, CALL };
/* Addressing modes. The constant generator costs what a register does. */
enum { REGISTER, INDEXED, INDIRECT, INCREMENT, IMMEDIATE, MODES };
enum { FINISHED, BAD_INSTRUCTION, BAD_ADDRESS, FLASH_WRITE, EARLY_RESULT, TOO_LONG };

typedef struct {
    uint64_t cycles, trace; /* `trace` is a hash of every address fetched, read or written */
    uint64_t cycles_at[0x8000];
    uint16_t registers[16], lowest_sp;
    uint8_t memory[0x10000];
    /* The rest is private. */
    uint64_t instructions, multiplied_at;
    uint16_t first_factor, low, high, extension;
    bool accumulates;
    int fault;
} machine;

static bool may_access(machine *m, unsigned address, bool is_byte) {
    m->trace = (m->trace ^ address) * 0x9E3779B97F4A7C15U;
    m->trace ^= m->trace >> 32;
    const bool is_multiplier = address >= MPY && address <= SUMEXT && !is_byte;
    if ((address < RAM_START && !is_multiplier) || (!is_byte && address % 2 != 0)) {
        m->fault = BAD_ADDRESS;
        return false;
    }
    return true;
}

static uint16_t load(machine *m, uint16_t address, bool is_byte) {
    if (!may_access(m, address, is_byte)) {
        return 0;
    }
    if (address >= RAM_START) {
        return (uint16_t)(m->memory[address] | (is_byte ? 0 : m->memory[address + 1] << 8));
    }
    if (address < RESLO) {
        m->fault = BAD_ADDRESS;
    }
    return address == RESLO ? m->low : address == RESHI ? m->high : m->extension;
}

/* The signed operations are not modelled, and so are refused. */
static void write_multiplier(machine *m, uint16_t address, uint16_t value) {
    if (address == MPY || address == MAC) {
        m->first_factor = value;
        m->accumulates = address == MAC;
    } else if (address == OP2) {
        const uint64_t before = m->accumulates ? m->low | ((uint32_t)m->high << 16) : 0;
        const uint64_t sum = before + ((uint64_t)m->first_factor * value);
        m->low = (uint16_t)sum;
        m->high = (uint16_t)(sum >> 16);
        m->extension = (uint16_t)(sum >> 32);
        m->multiplied_at = m->instructions;
    } else if (address == RESLO || address == RESHI) {
        *(address == RESLO ? &m->low : &m->high) = value;
    } else {
        m->fault = BAD_ADDRESS;
    }
}

static void store(machine *m, uint16_t address, uint16_t value, bool is_byte) {
    if (!may_access(m, address, is_byte)) {
        return;
    }
    if (address >= FLASH_START) {
        m->fault = FLASH_WRITE;
    } else if (address < RAM_START) {
        write_multiplier(m, address, value);
    } else {
        m->memory[address] = (uint8_t)value;
        if (!is_byte) {
            m->memory[address + 1] = (uint8_t)(value >> 8);
        }
    }
}

static uint16_t fetch(machine *m) {
    const uint16_t word = load(m, m->registers[PC], false);
    m->registers[PC] += 2;
    return word;
}

typedef struct {
    unsigned mode, number;
    uint16_t address, value;
} operand;

static uint16_t indexed_address(machine *m, unsigned number) {
    const uint16_t base = number == SR ? 0 : m->registers[number];
    return (uint16_t)(base + fetch(m));
}

static inline operand read_source(machine *m, unsigned number, unsigned mode, bool is_byte) {
    static const uint16_t generated[2][4] = {{0, 0, 4, 8}, {0, 1, 2, 0xFFFF}};
    operand source = {mode, number, 0, 0};
    if (number == CG || (number == SR && mode >= INDIRECT)) {
        source.mode = REGISTER;
        source.value = generated[number == CG][mode];
    } else if (mode == REGISTER) {
        source.value = m->registers[number];
    } else if (mode == INDEXED) {
        source.address = indexed_address(m, number);
        source.value = load(m, source.address, is_byte);
    } else {
        source.address = m->registers[number];
        source.value = load(m, source.address, is_byte);
        if (source.address < RAM_START && m->multiplied_at + 1 == m->instructions) {
            m->fault = EARLY_RESULT;
        }
        if (mode == INCREMENT) {
            m->registers[number] = (uint16_t)(source.address + (is_byte && number > SP ? 1 : 2));
            source.mode = number == PC ? IMMEDIATE : INCREMENT;
        }
    }
    source.value &= is_byte ? 0xFFU : 0xFFFFU;
    return source;
}

static void write_back(machine *m, const operand *target, unsigned value, bool is_byte) {
    if (target->mode != REGISTER) {
        store(m, target->address, (uint16_t)value, is_byte);
    } else if (target->number != CG) {
        m->registers[target->number] = (uint16_t)(is_byte ? value & 0xFFU : value);
    }
}

static void set_flags(machine *m, unsigned result, unsigned sign, bool carry, bool overflow) {
    const unsigned kept = m->registers[SR] & ~(unsigned)(CARRY | ZERO | NEGATIVE | OVERFLOW);
    m->registers[SR] = (uint16_t)(kept | (carry ? CARRY : 0) | (overflow ? OVERFLOW : 0) |
                                  ((result & ((2 * sign) - 1)) == 0 ? ZERO : 0) |
                                  ((result & sign) != 0 ? NEGATIVE : 0));
}

static unsigned compute(machine *m, unsigned opcode, unsigned a, unsigned b, unsigned sign) {
    unsigned result = 0;
    switch (opcode) {
    case MOV:
        return a;
    case BIC:
        return b & ~a;
    case BIS:
        return b | a;
    case BIT:
    case AND:
    case XOR:
        result = opcode == XOR ? a ^ b : a & b;
        set_flags(m, result, sign, result != 0, opcode == XOR && (a & b & sign) != 0);
        return result;
    case DADD:
        m->fault = BAD_INSTRUCTION;
        return 0;
    default:
        a = opcode >= SUBC ? a ^ ((2 * sign) - 1) : a;
        result = a + b + (opcode == ADDC || opcode == SUBC ? m->registers[SR] & 1U : opcode != ADD);
        set_flags(m, result, sign, result >= 2 * sign, (~(a ^ b) & (a ^ result) & sign) != 0);
        return result;
    }
}

/* The classic table, less one cycle for MOV, BIT and CMP to memory and for `br #`. */
static unsigned two_operands(machine *m, unsigned word) {
    static const uint8_t to_register[MODES] = {1, 3, 2, 2, 2};
    static const uint8_t to_pc[MODES] = {2, 3, 2, 3, 2};
    const unsigned opcode = word >> 12;
    const bool is_byte = (word & 0x40U) != 0;
    const operand source = read_source(m, (word >> 8) & 15U, (word >> 4) & 3U, is_byte);
    operand target = {(word >> 7) & 1U, word & 15U, 0, 0};
    if (target.mode == INDEXED) {
        target.address = indexed_address(m, target.number);
        target.value = opcode == MOV ? 0 : load(m, target.address, is_byte);
    } else {
        target.value = m->registers[target.number] & (is_byte ? 0xFFU : 0xFFFFU);
    }
    const unsigned result = compute(m, opcode, source.value, target.value, is_byte ? 0x80 : 0x8000);
    const bool only_tests = opcode == CMP || opcode == BIT;
    if (!only_tests) {
        write_back(m, &target, result, is_byte);
    }
    if (target.mode == INDEXED) {
        return to_register[source.mode] + (opcode == MOV || only_tests ? 2U : 3U);
    }
    return (target.number == PC ? to_pc : to_register)[source.mode];
}

static void push(machine *m, uint16_t value, bool is_byte) {
    m->registers[SP] -= 2;
    store(m, m->registers[SP], value, is_byte);
}

/* The classic table, less one cycle for `call #`, `push #` and `push @Rn`. */
static unsigned one_operand(machine *m, unsigned word) {
    static const uint8_t shifts[MODES] = {1, 4, 3, 3, 3};
    static const uint8_t pushes[MODES] = {3, 5, 3, 5, 3};
    static const uint8_t calls[MODES] = {4, 5, 4, 5, 4};
    const unsigned opcode = (word >> 7) & 7U;
    const bool is_byte = (word & 0x40U) != 0;
    const unsigned sign = is_byte ? 0x80 : 0x8000;
    const operand target = read_source(m, word & 15U, (word >> 4) & 3U, is_byte);
    const unsigned value = target.value;
    unsigned result = 0;
    switch (opcode) {
    case PUSH:
        push(m, target.value, is_byte);
        return pushes[target.mode];
    case CALL:
        push(m, m->registers[PC], false);
        m->registers[PC] = target.value;
        return calls[target.mode];
    case RRC:
    case RRA:
        result = (value >> 1) | (opcode == RRA ? value & sign : (m->registers[SR] & 1U) * sign);
        set_flags(m, result, sign, (value & 1U) != 0, false);
        break;
    case SWPB:
        result = (value >> 8) | (value << 8);
        break;
    case SXT:
        result = (value & 0x80U) != 0 ? value | 0xFF00U : value & 0xFFU;
        set_flags(m, result, sign, result != 0, false);
        break;
    default:
        m->fault = BAD_INSTRUCTION;
    }
    write_back(m, &target, result, is_byte);
    return shifts[target.mode];
}

static unsigned jump(machine *m, unsigned word) {
    const unsigned flags = m->registers[SR];
    const bool zero = (flags & ZERO) != 0;
    const bool carry = (flags & CARRY) != 0;
    const bool negative = (flags & NEGATIVE) != 0;
    const bool less = negative != ((flags & OVERFLOW) != 0);
    const bool taken[8] = {!zero, zero, !carry, carry, negative, !less, less, true};
    if (taken[(word >> 10) & 7U]) {
        m->registers[PC] = (uint16_t)(m->registers[PC] + (2 * ((word & 0x1FFU) - (word & 0x200U))));
    }
    return 2;
}

uint64_t msp430_machine_bytes(void) { return sizeof(machine); }

/* Runs until pc is `stop`. After a fault, pc is at the instruction that caused it. */
int msp430_run(machine *m, uint16_t stop, uint64_t most_cycles) {
    m->fault = FINISHED;
    while (m->registers[PC] != stop) {
        const uint16_t at = m->registers[PC];
        const unsigned word = fetch(m);
        unsigned cycles = 0;
        m->instructions++;
        if (word >= 0x4000) {
            cycles = two_operands(m, word);
        } else if (word >= 0x2000) {
            cycles = jump(m, word);
        } else if (word >> 10 == 4) {
            cycles = one_operand(m, word);
        } else {
            m->fault = BAD_INSTRUCTION;
        }
        m->cycles += cycles;
        m->cycles_at[at / 2] += cycles;
        m->lowest_sp = m->registers[SP] < m->lowest_sp ? m->registers[SP] : m->lowest_sp;
        if (m->fault != FINISHED || m->cycles > most_cycles) {
            m->registers[PC] = at;
            return m->fault != FINISHED ? m->fault : TOO_LONG;
        }
    }
    return FINISHED;
}
