/* Runs several handshakes side by side. Each goes on until its next DH, and those DHs are then
 * done together. A lane whose job ends takes the next job. */
#include "handshake_steps.h"

#ifdef __x86_64__
enum { LANES = 4 };
#else
enum { LANES = 1 }; /* more would only cost stack */
#endif

typedef struct {
    mb_handshake_job *job; /* NULL in an idle lane */
    mb_handshake *working; /* the job's handshake in a write, and `trial` in a read */
    const uint8_t *read;   /* where the message goes on */
    uint8_t *written;
    size_t out_length;
    uint8_t shared[MB_KEY_BYTES];
    mb_handshake trial;
} lane;

typedef struct {
    mb_status (*begin)(lane *l);
    mb_status (*take_token)(lane *l);
    mb_status (*take_payload)(lane *l);
    void (*end)(lane *l, mb_status status);
} direction;

static mb_status begin_writing(lane *l) {
    const mb_handshake_job *job = l->job;
    l->working = job->handshake;
    l->written = job->out;
    return begin_write(l->working, job->in, job->length, job->out, job->capacity, &l->out_length);
}

static mb_status write_next_token(lane *l) {
    l->written = write_token(l->working, l->written);
    return MB_OK;
}

static mb_status write_payload(lane *l) {
    encrypt_and_hash(l->working, l->job->in, l->job->length, l->written);
    return MB_OK;
}

static void end_writing(lane *l, mb_status status) {
    if (status == MB_OK) {
        end_message(l->working);
        l->job->out_length = l->out_length;
    }
}

static mb_status begin_reading(lane *l) {
    const mb_handshake_job *job = l->job;
    mb_copy(&l->trial, job->handshake, sizeof l->trial);
    l->working = &l->trial;
    l->read = job->in;
    if (!is_turn_of(l->working, l->working->role ^ 1U)) {
        return MB_BAD_STATE;
    }
    return check_read(look_ahead(l->working), job->in, job->length, job->out, job->capacity,
                      &l->out_length);
}

static mb_status read_next_token(lane *l) {
    return read_token(l->working, &l->read, l->job->handshake);
}

static mb_status read_payload(lane *l) {
    return decrypt_and_hash(l->working, l->read, l->out_length, l->job->out) ? MB_OK : MB_REJECTED;
}

static void end_reading(lane *l, mb_status status) {
    end_trial(l->job->handshake, &l->trial, status);
    end_read(l->job->handshake, status, l->out_length, &l->job->out_length);
}

static bool uses_remote_static(const mb_handshake *handshake) {
    return is_static_in(*handshake->tokens, own_bit(handshake) ^ 3U);
}

/* A pinned key's DH is faster by its table, and so is not kept for the batch. */
static bool is_at_ladder(const mb_handshake *handshake) {
    const char token = *handshake->tokens;
    return token >= MB_TOKEN_EE && token <= MB_TOKEN_SS &&
           !(uses_remote_static(handshake) && handshake->pinned_key != NULL);
}

/* Takes the job to its next ladder, or else to its end. `status` is how it has fared so far. */
static void advance(lane *l, const direction *way, mb_status status) {
    for (; status == MB_OK && *l->working->tokens != MB_MESSAGE_END; l->working->tokens++) {
        if (is_at_ladder(l->working)) {
            return;
        }
        status = way->take_token(l);
    }
    if (status == MB_OK) {
        status = way->take_payload(l);
    }
    way->end(l, status);
    l->job->status = status;
    l->job = NULL;
}

static bool are_independent(const mb_handshake_job *a, const mb_handshake_job *b) {
    return a->handshake != b->handshake && mb_are_apart(a->in, a->length, b->out, b->capacity) &&
           mb_are_apart(b->in, b->length, a->out, a->capacity) &&
           mb_are_apart(a->out, a->capacity, b->out, b->capacity);
}

/* An idle lane, or NULL if the job must wait. */
static lane *lane_for(const mb_handshake_job *job, lane lanes[LANES]) {
    lane *idle = NULL;
    for (size_t i = 0; i < LANES; i++) {
        if (lanes[i].job == NULL) {
            idle = &lanes[i];
        } else if (!are_independent(job, lanes[i].job)) {
            return NULL;
        }
    }
    return idle;
}

/* Every lane that has a job is at a ladder. Returns whether there was any. */
static bool take_ladders(lane lanes[LANES], const direction *way) {
    mb_x25519_job ladders[LANES];
    size_t count = 0;
    for (lane *l = lanes; l < lanes + LANES; l++) {
        if (l->job != NULL) {
            const bool own_is_static = is_static_in(*l->working->tokens, own_bit(l->working));
            ladders[count].out = l->shared;
            ladders[count].scalar = own_secret(l->working, own_is_static);
            ladders[count++].point = remote_key(l->working, uses_remote_static(l->working));
        }
    }
    if (count == 0) {
        return false;
    }
    mb_x25519_batch(ladders, count);
    for (lane *l = lanes; l < lanes + LANES; l++) {
        if (l->job != NULL) {
            mix_shared(l->working, l->shared);
            l->working->tokens++;
            advance(l, way, MB_OK);
        }
    }
    return true;
}

static void run(mb_handshake_job *jobs, size_t count, const direction *way) {
    lane lanes[LANES];
    for (size_t i = 0; i < LANES; i++) {
        lanes[i].job = NULL;
        lanes[i].out_length = 0;
    }
    size_t next = 0;
    while (true) {
        lane *const idle = next < count ? lane_for(&jobs[next], lanes) : NULL;
        if (idle != NULL) {
            idle->job = &jobs[next++];
            advance(idle, way, way->begin(idle));
        } else if (!take_ladders(lanes, way)) {
            return;
        }
    }
}

void mb_handshake_write_batch(mb_handshake_job *jobs, size_t count) {
    static const direction writing = {begin_writing, write_next_token, write_payload, end_writing};
    run(jobs, count, &writing);
}

void mb_handshake_read_batch(mb_handshake_job *jobs, size_t count) {
    static const direction reading = {begin_reading, read_next_token, read_payload, end_reading};
    run(jobs, count, &reading);
}
