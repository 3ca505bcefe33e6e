/* changelog.c - Mirrors a store to a topic, and replays the topic into it. The session has one
 * record of its own, the checkpoint: the history, the offset and the time at which it was written.
 */
#include "runtime/kafka/changelog.h"

#include "base/wire.h"
#include "io/clock.h"

#define CHECKPOINT_KEY slice_of("c")

/* Half of the day for which a broker keeps tombstones. A session that is older may miss some. */
#define MOST_STALE_MS (12 * MS_PER_HOUR)

static oriel_status send(changelog *c, slice key, slice bytes, oriel_error *err) {
    if (c->before_write) TRY(c->before_write(c->context, err));
    record r = {.key = key, .value = bytes, .time_ms = wall_clock_ms()};
    return producer_send(c->place->producer, c->topic, c->partition, &r, &c->written, err);
}

static state_store *local_of(state_store *self) {
    return session_store(((changelog *)self)->session);
}

static oriel_status put(state_store *self, slice key, slice bytes, oriel_error *err) {
    TRY(send((changelog *)self, key, bytes, err));
    return local_of(self)->put(local_of(self), key, bytes, err);
}

static oriel_status remove_key(state_store *self, slice key, oriel_error *err) {
    TRY(send((changelog *)self, key, (slice){0}, err));
    return local_of(self)->remove(local_of(self), key, err);
}

static oriel_status get(state_store *self, slice key, buffer *out, bool *found, oriel_error *err) {
    return local_of(self)->get(local_of(self), key, out, found, err);
}

static oriel_status scan(state_store *self, slice prefix, slice from, store_visit_fn *visit,
                         void *context, oriel_error *err) {
    return local_of(self)->scan(local_of(self), prefix, from, visit, context, err);
}

oriel_status changelog_open(changelog *c, oriel_error *err) {
    const job *j = c->place->job;
    c->store = (state_store){put, remove_key, get, scan};
    arena_reset(&c->scratch);
    const char *name = arena_printf(&c->scratch, "%s/%d", j->group, c->partition);
    TRY(arena_check(&c->scratch, err));
    TRY(producer_find_topic(c->place->producer, j->changelog->name, &c->topic, err));
    return session_open(j->cluster->home.database, name, &c->session, err);
}

static oriel_status erase(changelog *c, oriel_error *err) {
    TRY(session_erase(c->session, slice_of(""), err));
    return session_commit(c->session, false, err);
}

/* Only a data directory takes uncommitted writes back by itself. */
void changelog_close(changelog *c, bool is_committed) {
    partition_reader_close(c->reader);
    oriel_error err;
    if (c->session && !is_committed && !c->place->job->cluster->options->data_dir) {
        oriel_status status = erase(c, &err);
        if (status != ORIEL_OK) cluster_fail(c->place->job->cluster, status, &err);
    }
    session_close(c->session);
    arena_release(&c->scratch);
}

/* Leaves `offset` at KAFKA_NO_OFFSET unless the session can be caught up from its checkpoint. */
static oriel_status read_checkpoint(changelog *c, offset_range range, oriel_error *err) {
    state_store *local = session_store(c->session);
    buffer bytes = buffer_in(&c->scratch);
    bool found;
    c->offset = KAFKA_NO_OFFSET;
    TRY(local->get(local, CHECKPOINT_KEY, &bytes, &found, err));
    if (!found) return ORIEL_OK;
    wire_reader in = {.rest = buffer_slice(&bytes)};
    uint64_t history = wire_take_word(&in);
    int64_t offset = wire_take_signed(&in);
    bool is_stale = wall_clock_ms() - wire_take_signed(&in) > MOST_STALE_MS;
    bool is_behind = range.end - offset > 1; /* The last record is followed by its commit's mark. */
    if (history && history == c->history && offset >= range.start && offset <= range.end &&
        !(is_stale && is_behind))
        c->offset = offset;
    return wire_check_end(&in, err);
}

oriel_status changelog_begin_replay(changelog *c, uint64_t history, oriel_error *err) {
    const job *j = c->place->job;
    offset_range range;
    c->history = history;
    TRY(admin_offsets(j->cluster->admin, j->changelog->name, c->partition, &range, err));
    TRY(read_checkpoint(c, range, err));
    if (c->offset == KAFKA_NO_OFFSET) TRY(erase(c, err));
    c->offset = MAX(c->offset, range.start);
    c->end_offset = range.end;
    if (c->offset >= c->end_offset) return ORIEL_OK;
    return fetcher_read(c->place->fetcher, j->changelog->name, c->partition, c->offset, &c->reader,
                        err);
}

oriel_status changelog_replay(changelog *c, bool *has_worked, oriel_error *err) {
    state_store *local = session_store(c->session);
    fetched got;
    arena_reset(&c->scratch);
    TRY(partition_reader_take(c->reader, &c->scratch, &got, err));
    if (got.next_offset == c->offset) return ORIEL_OK;
    for (size_t i = 0; i < got.count; i++) {
        const record *r = &got.records[i];
        TRY(r->value.data ? local->put(local, r->key, r->value, err)
                          : local->remove(local, r->key, err));
    }
    c->place->tally.changelog_records_replayed += got.count;
    c->offset = got.next_offset;
    *has_worked = true;
    if (c->offset >= c->end_offset) {
        partition_reader_close(c->reader);
        c->reader = NULL;
    }
    return changelog_commit(c, err);
}

/* It is not synced: what a loss of power takes is still in the topic. */
oriel_status changelog_commit(changelog *c, oriel_error *err) {
    state_store *local = session_store(c->session);
    arena_reset(&c->scratch);
    buffer bytes = buffer_in(&c->scratch);
    c->offset = MAX(c->offset, c->written.end_offset);
    wire_put_word(&bytes, c->history);
    wire_put_signed(&bytes, c->offset);
    wire_put_signed(&bytes, wall_clock_ms());
    TRY(buffer_check(&bytes, err));
    TRY(local->put(local, CHECKPOINT_KEY, buffer_slice(&bytes), err));
    return session_commit(c->session, false, err);
}
