/* log.c - Opens the log, and keeps its commands and its list of topics. */
#include "server/local/log.h"

#include <inttypes.h>
#include <stdlib.h>

#include "runtime/kafka/cluster.h"
#include "server/local/log_keys.h"
#include "server/local/log_reader.h"

#define SESSION_NAME "log"

oriel_status log_check(const embedded_log *log, oriel_error *err) {
    if (log->failure != ORIEL_OK) *err = log->error;
    return log->failure;
}

oriel_status log_note(embedded_log *log, oriel_status status, const oriel_error *err) {
    if (status == ORIEL_OK || log->failure != ORIEL_OK) return status;
    log->failure = status;
    log->error = *err;
    return status;
}

static oriel_status put(embedded_log *log, log_key key, slice bytes, oriel_error *err) {
    TRY(log_check(log, err));
    return log_note(log, log->store->put(log->store, log_key_slice(&key), bytes, err), err);
}

static oriel_status put_scratch(embedded_log *log, log_key key, oriel_error *err) {
    TRY(log_note(log, buffer_check(&log->scratch, err), err));
    oriel_status status = put(log, key, buffer_slice(&log->scratch), err);
    log->scratch.size = 0;
    return status;
}

static oriel_status remove_key(embedded_log *log, log_key key, oriel_error *err) {
    TRY(log_check(log, err));
    return log_note(log, log->store->remove(log->store, log_key_slice(&key), err), err);
}

oriel_status log_commit(embedded_log *log, session *partner, oriel_error *err) {
    TRY(log_check(log, err));
    oriel_status status = partner ? session_commit_with(partner, log->session, err)
                                  : session_commit(log->session, false, err);
    TRY(log_note(log, status, err));
    if (log->has_grown) log->on_growth(log->context);
    log->has_grown = false;
    return ORIEL_OK;
}

static oriel_status put_head(embedded_log *log, oriel_error *err) {
    wire_put_word(&log->scratch, log->identity);
    wire_put_unsigned(&log->scratch, log->next_topic_id);
    wire_put_unsigned(&log->scratch, (uint64_t)log->command_count);
    return put_scratch(log, log_key_of(LOG_HEAD), err);
}

static oriel_status take_head(embedded_log *log, slice bytes, oriel_error *err) {
    wire_reader in = {.rest = bytes};
    log->identity = wire_take_word(&in);
    log->next_topic_id = wire_take_unsigned(&in);
    log->command_count = (int64_t)wire_take_unsigned(&in);
    return wire_check_end(&in, err);
}

static oriel_status load_head(embedded_log *log, oriel_error *err) {
    log_key key = log_key_of(LOG_HEAD);
    bool found;
    TRY(log->store->get(log->store, log_key_slice(&key), &log->scratch, &found, err));
    slice bytes = buffer_slice(&log->scratch);
    log->scratch.size = 0;
    if (found) return take_head(log, bytes, err);
    log->identity = unique_number();
    TRY(put_head(log, err));
    return session_commit(log->session, true, err);
}

static log_key command_key(int64_t number) {
    return log_key_with(log_key_of(LOG_COMMAND), (uint64_t)number);
}

oriel_status log_add_command(embedded_log *log, slice command, oriel_error *err) {
    TRY(log_flush(log, err));
    TRY(put(log, command_key(log->command_count++), command, err));
    TRY(put_head(log, err));
    return log_note(log, session_commit(log->session, true, err), err);
}

oriel_status log_get_command(embedded_log *log, int64_t number, buffer *out, oriel_error *err) {
    log_key key = command_key(number);
    bool found;
    TRY(log_check(log, err));
    TRY(log->store->get(log->store, log_key_slice(&key), out, &found, err));
    if (found) return ORIEL_OK;
    return fail(err, ORIEL_BAD_DATA, "the data directory has lost command %" PRId64, number);
}

static log_key topic_key(const log_topic *t) {
    return log_key_with(log_key_of(LOG_TOPIC), t->id);
}

/* The link to that topic, or for NULL the end of the list. */
static log_topic **link_to(embedded_log *log, const log_topic *t) {
    log_topic **link = &log->topics;
    while (*link != t) link = &(*link)->next;
    return link;
}

static oriel_status add_topic(embedded_log *log, slice name, log_topic **out, oriel_error *err) {
    *out = calloc(1, sizeof **out + name.size + 1);
    if (!*out) return fail_nomem(err);
    memcpy((*out)->name, name.data, name.size);
    *link_to(log, NULL) = *out;
    return ORIEL_OK;
}

static void free_topic(embedded_log *log, log_topic *t) {
    *link_to(log, t) = t->next;
    log->unwritten_bytes -= t->unwritten.bytes.size;
    log_draft_release(&t->unwritten);
    buffer_release(&t->tail);
    free(t);
}

oriel_status log_put_topic(embedded_log *log, const log_topic *t, oriel_error *err) {
    buffer *out = &log->scratch;
    wire_put_bytes(out, slice_of(t->name));
    wire_put_unsigned(out, (uint64_t)t->partitions);
    wire_put_unsigned(out, (uint64_t)t->replicas);
    wire_put_unsigned(out, t->expires);
    wire_put_unsigned(out, t->compacts);
    wire_put_signed(out, t->retention_ms);
    wire_put_signed(out, t->start);
    wire_put_signed(out, t->end);
    wire_put_signed(out, t->appended_ms);
    wire_put_signed(out, t->compacted.end);
    wire_put_signed(out, t->compacted.kept_count);
    wire_put_signed(out, t->compacted.tombstone_ms);
    return put_scratch(log, topic_key(t), err);
}

static oriel_status take_topic(void *log, slice key, slice bytes, UNUSED bool *stop,
                               oriel_error *err) {
    wire_reader in = {.rest = bytes}, id = {.rest = slice_skip(key, 1)};
    log_topic *t;
    TRY(add_topic(log, wire_take_bytes(&in), &t, err));
    t->id = wire_take_word(&id);
    t->partitions = (int)wire_take_unsigned(&in);
    t->replicas = (int)wire_take_unsigned(&in);
    t->expires = wire_take_unsigned(&in);
    t->compacts = wire_take_unsigned(&in);
    t->retention_ms = wire_take_signed(&in);
    t->start = wire_take_signed(&in);
    t->end = wire_take_signed(&in);
    t->appended_ms = wire_take_signed(&in);
    t->compacted.end = wire_take_signed(&in);
    t->compacted.kept_count = wire_take_signed(&in);
    t->compacted.tombstone_ms = wire_take_signed(&in);
    if (id.is_damaged || t->start < 0 || t->start > t->end) wire_reject(&in);
    return wire_check_end(&in, err);
}

oriel_status log_open(embedded_log *log, const char *path, oriel_error *err) {
    TRY(database_open_for_log(path, &log->db, err));
    TRY(session_open(log->db, SESSION_NAME, &log->session, err));
    log->store = session_store(log->session);
    TRY(load_head(log, err));
    log_key key = log_key_of(LOG_TOPIC);
    slice prefix = log_key_slice(&key);
    return log->store->scan(log->store, prefix, prefix, take_topic, log, err);
}

void log_close(embedded_log *log) {
    while (log->topics) free_topic(log, log->topics);
    buffer_release(&log->scratch);
    session_close(log->session);
    database_close(log->db);
}

log_topic *log_find(const embedded_log *log, const char *name) {
    log_topic *t = log->topics;
    while (t && strcmp(t->name, name) != 0) t = t->next;
    return t;
}

oriel_status log_require(const embedded_log *log, const char *name, log_topic **out,
                         oriel_error *err) {
    *out = log_find(log, name);
    return *out ? ORIEL_OK : fail(err, ORIEL_FAILED, "topic %s does not exist", name);
}

oriel_status log_ensure(embedded_log *log, const topic_recipe *recipe, log_topic **out,
                        oriel_error *err) {
    *out = log_find(log, recipe->name);
    if (*out) return ORIEL_OK;
    TRY(add_topic(log, slice_of(recipe->name), out, err));
    log_topic *t = *out;
    t->id = log->next_topic_id++;
    t->partitions = MAX(recipe->partitions, 1);
    t->replicas = MAX(recipe->replicas, 1);
    t->expires = !recipe->cleanup || strstr(recipe->cleanup, "delete");
    t->compacts = recipe->cleanup && strstr(recipe->cleanup, "compact");
    t->retention_ms = recipe->retention_ms;
    t->compacted.tombstone_ms = INT64_MAX;
    TRY(log_put_topic(log, t, err));
    TRY(put_head(log, err));
    return log_commit(log, NULL, err);
}

static log_key blocks_key(const log_topic *t) {
    return log_key_with(log_key_of(LOG_BLOCK), t->id);
}

static log_key block_key(const log_topic *t, int64_t end) {
    return log_key_with(blocks_key(t), (uint64_t)end);
}

/* A crash before the blocks go only leaves them for the next cut, which begins before them. */
oriel_status log_cut_front(embedded_log *log, log_topic *t, int64_t start, oriel_error *err) {
    t->start = start;
    TRY(log_put_topic(log, t, err));
    TRY(log_commit(log, NULL, err));
    log_key from = blocks_key(t), to = block_key(t, start + 1);
    return log_note(
        log, session_drop_range(log->session, log_key_slice(&from), log_key_slice(&to), err), err);
}

oriel_status log_delete(embedded_log *log, log_topic *t, oriel_error *err) {
    TRY(log_cut_front(log, t, t->end, err));
    TRY(remove_key(log, topic_key(t), err));
    TRY(log_note(log, session_commit(log->session, true, err), err));
    log_readers_orphan(t);
    free_topic(log, t);
    log->on_growth(log->context);
    return ORIEL_OK;
}

oriel_status log_put_block(embedded_log *log, const log_topic *t, const log_block *block,
                           oriel_error *err) {
    if (block->records.size == 0) return remove_key(log, block_key(t, block->end), err);
    log_block_put(&log->scratch, block);
    return put_scratch(log, block_key(t, block->end), err);
}

typedef struct block_visitor {
    log_visit_fn *visit;
    void *context;
    size_t prefix_size;
} block_visitor;

static oriel_status visit_block(void *context, slice key, slice bytes, bool *stop,
                                oriel_error *err) {
    const block_visitor *v = context;
    wire_reader end = {.rest = slice_skip(key, v->prefix_size)};
    log_block block;
    TRY(log_block_take(bytes, (int64_t)wire_take_word(&end), &block, err));
    return v->visit(v->context, &block, stop, err);
}

oriel_status log_scan(embedded_log *log, const log_topic *t, int64_t offset, log_visit_fn *visit,
                      void *context, oriel_error *err) {
    log_key prefix = blocks_key(t), from = block_key(t, offset + 1);
    block_visitor v = {visit, context, prefix.size};
    TRY(log_check(log, err));
    return log->store->scan(log->store, log_key_slice(&prefix), log_key_slice(&from), visit_block,
                            &v, err);
}
