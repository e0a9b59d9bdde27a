/* A batch ends exactly as the single calls do, whatever its jobs are. */
#include "expect.h"

enum { PEERS = 23, ROOM = 200, MOST_MESSAGES = 4 };

static uint32_t seed = 1;

static uint8_t random_byte(void) {
    seed = (seed * 1664525U) + 1013904223U;
    return (uint8_t)(seed >> 24);
}

static void fill(uint8_t *out, size_t length) {
    for (size_t i = 0; i < length; i++) {
        out[i] = random_byte();
    }
}

/* Points of low order and extreme bytes come in every lane, beside ordinary ones. */
static void odd_or_random(uint8_t key[MB_KEY_BYTES]) {
    const unsigned kind = random_byte() % 8U;
    fill(key, MB_KEY_BYTES);
    if (kind < 3) {
        memset(key, kind == 0 ? 0 : 0xFF, MB_KEY_BYTES);
        key[0] = (uint8_t)(kind == 0 ? key[0] % 2 : 0xEC + (key[0] % 20)); /* 0, 1; p - 1 and on */
    }
}

static void ladders_agree(size_t count) {
    uint8_t keys[PEERS][3][MB_KEY_BYTES] = {{{0}}};
    uint8_t expected[PEERS][3][MB_KEY_BYTES] = {{{0}}};
    mb_x25519_job jobs[PEERS];
    for (size_t i = 0; i < PEERS; i++) {
        const size_t out = random_byte() % 3U; /* so it may be either input */
        odd_or_random(keys[i][0]);
        odd_or_random(keys[i][1]);
        memcpy(expected[i], keys[i], sizeof keys[i]);
        jobs[i] = (mb_x25519_job){keys[i][out], keys[i][0], keys[i][1]};
        if (i < count) {
            mb_x25519(expected[i][out], keys[i][0], keys[i][1]);
        }
    }
    mb_x25519_batch(jobs, count);
    EXPECT(is_same(keys, expected, sizeof keys));
}

/* Everything that a call can change. It is copied, changed one way, restored and changed the other. */
static struct {
    mb_handshake parties[2][PEERS];
    uint8_t messages[PEERS][ROOM], payloads[PEERS][ROOM];
    mb_handshake_job jobs[2 * PEERS];
    mb_generator generator;
} world, before, expected;

static mb_keypair statics[2];
static mb_pinned_key pinned;
static uint8_t psk[MB_KEY_BYTES];
static unsigned seen[MB_NEEDS_PSK + 1], completed;

static bool seldom(void) { return random_byte() < 12; }

static bool fails(void *context, uint8_t *out, size_t length) {
    (void)context;
    memset(out, 0, length);
    return false;
}

static void start(size_t peer) {
    static const struct {
        const char *pattern;
        bool knows_responder, has_psk;
    } kinds[] = {{MB_PATTERN_NK, true, false},     {MB_PATTERN_IK, true, false},
                 {MB_PATTERN_XX, false, false},    {MB_PATTERN_IKpsk1, true, true},
                 {MB_PATTERN_NNpsk0, false, true}, {MB_PATTERN_X, true, false}};
    const mb_dialect *const dialects[] = {&mb_dialect_spec, &mb_dialect_lite,
                                          &mb_dialect_25519_chachapoly_sha256};
    const size_t kind = random_byte() % (sizeof kinds / sizeof kinds[0]);
    const mb_dialect *dialect = dialects[random_byte() % 3U];
    for (size_t role = 0; role < 2; role++) {
        mb_config config = {.pattern = kinds[kind].pattern,
                            .dialect = dialect,
                            .role = (mb_role)role,
                            .random = seldom() ? fails : mb_generator_random,
                            .random_context = &world.generator,
                            .static_key = &statics[role],
                            .unsafe_allow_cleartext = !seldom(),
                            .survive_rejection = random_byte() % 2 == 0,
                            .psk_comes_later = random_byte() % 2 == 0,
                            .trusts_peer = mb_unsafe_trust_anyone};
        if (kinds[kind].has_psk && !config.psk_comes_later) {
            config.psks = psk;
            config.psk_count = 1;
        }
        if (kinds[kind].knows_responder && role == MB_INITIATOR) {
            config.pinned_key = seldom() ? &pinned : NULL;
            config.remote_static = config.pinned_key == NULL ? statics[1].public_key : NULL;
        }
        EXPECT(mb_handshake_init(&world.parties[role][peer], &config) == MB_OK);
    }
}

static void compare(size_t count, bool writes) {
    memcpy(&before, &world, sizeof world);
    for (mb_handshake_job *job = world.jobs; job < world.jobs + count; job++) {
        job->status = (writes ? mb_handshake_write : mb_handshake_read)(
            job->handshake, job->in, job->length, job->out, job->capacity, &job->out_length);
        seen[job->status]++;
    }
    memcpy(&expected, &world, sizeof world);
    memcpy(&world, &before, sizeof world);
    (writes ? mb_handshake_write_batch : mb_handshake_read_batch)(world.jobs, count);
    EXPECT(is_same(&world, &expected, sizeof world));
}

/* Now and then a job is repeated, has a bad buffer, or shares one with its neighbour. */
static size_t add_job(size_t count, mb_handshake_job job) {
    job.capacity = seldom() ? 3 : ROOM;
    job.out = seldom() ? NULL : job.out;
    if (count != 0 && seldom()) {
        job.out = world.jobs[count - 1].out;
    } else if (count != 0 && seldom() && world.jobs[count - 1].out != NULL) {
        job.in = world.jobs[count - 1].out;
    } else if (count != 0 && seldom()) {
        job.out = (uint8_t *)world.jobs[count - 1].in;
    }
    world.jobs[count++] = job;
    if (seldom()) {
        world.jobs[count++] = job;
    }
    return count;
}

static void exchange(size_t sender) {
    size_t count = 0;
    size_t lengths[PEERS] = {0};
    for (size_t i = 0; i < PEERS; i++) {
        fill(world.payloads[i], ROOM);
        count = add_job(count, (mb_handshake_job){.handshake = &world.parties[sender][i],
                                                  .in = world.payloads[i],
                                                  .length = random_byte() % 20U,
                                                  .out = world.messages[i]});
    }
    compare(count, true);
    for (size_t i = 0; i < count; i++) {
        lengths[world.jobs[i].handshake - world.parties[sender]] |= world.jobs[i].out_length;
    }
    for (unsigned attempt = 0; attempt < 2; attempt++) {
        count = 0;
        for (size_t i = 0; i < PEERS; i++) {
            mb_handshake *const reader = &world.parties[1 - sender][i];
            world.messages[i][random_byte() % (lengths[i] + 1)] ^= (uint8_t)seldom();
            count = add_job(count, (mb_handshake_job){.handshake = reader,
                                                      .in = world.messages[i],
                                                      .length = lengths[i],
                                                      .out = world.payloads[i]});
        }
        compare(count, false);
        for (size_t i = 0; i < PEERS; i++) {
            (void)mb_handshake_set_psk(&world.parties[1 - sender][i], psk);
        }
    }
}

static void handshakes_agree(void) {
    for (size_t i = 0; i < PEERS; i++) {
        start(i);
    }
    for (size_t number = 0; number < MOST_MESSAGES; number++) {
        exchange(number % 2);
    }
    for (size_t i = 0; i < PEERS; i++) {
        completed += mb_handshake_is_complete(&world.parties[0][i]) &&
                     mb_handshake_is_complete(&world.parties[1][i]);
    }
}

int main(void) {
    for (size_t count = 0; count <= PEERS; count++) {
        ladders_agree(count);
    }
    mb_x25519_batch(NULL, 0);
    mb_handshake_read_batch(NULL, 0);

    fill(psk, sizeof psk);
    EXPECT(mb_generator_seed(&world.generator, &mb_dialect_spec, psk, sizeof psk) == MB_OK);
    for (size_t role = 0; role < 2; role++) {
        EXPECT(mb_keypair_generate(&statics[role], mb_generator_random, &world.generator) == MB_OK);
    }
    /* This table is not the key's, so a ladder in its place would show. */
    memcpy(pinned.public_key, statics[1].public_key, MB_KEY_BYTES);
    fill((uint8_t *)&pinned.table, sizeof pinned.table);
    for (unsigned round = 0; round < 12; round++) {
        handshakes_agree();
    }
    for (size_t status = 0; status <= MB_NEEDS_PSK; status++) {
        EXPECT(seen[status] != 0);
    }
    EXPECT(completed >= PEERS);
    puts("all kept");
    return 0;
}
