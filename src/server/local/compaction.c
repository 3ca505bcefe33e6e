/* compaction.c - Maps keys to their last offsets, and rewrites the blocks that hold earlier ones.
 */
#include "server/local/compaction.h"

enum {
    STEP_BYTES = 128 << 10,
    BLOCK_COST_BYTES = 128, /* What finding a block costs, in bytes that could be read instead. */
    MOST_MAP_BYTES = 16 << 20,
    KEY_COST_BYTES = 64,
    /* A sweep reads all that is clean, so a large topic waits until it has grown by a share. */
    CLEAN_PER_NEW = 4,
    FEW_RECORDS = 10000,
};

static bool is_map_full(const compaction *c) {
    return c->map_bytes >= MOST_MAP_BYTES;
}

static bool is_worth_sweeping(const compaction *c, const log_topic *t, int64_t end) {
    int64_t new_count = end - MAX(t->compacted.end, t->start), kept_count = t->compacted.kept_count;
    if (t->compacted.tombstone_ms <= c->tombstones_to_ms || is_map_full(c)) return true;
    return new_count > 0 && (kept_count < FEW_RECORDS || new_count >= kept_count / CLEAN_PER_NEW);
}

static hashed_key key_of_entry(const log_topic *t, const log_entry *entry) {
    return key_hashed(entry->record.key, t->id);
}

/* One step of either phase. */
typedef struct pass {
    compaction *compaction;
    const log_topic *topic;
    size_t read_bytes;
    bool has_more; /* It has stopped only because it had read its share. */
} pass;

static void finish_block(pass *p, const log_block *block, bool *stop) {
    p->compaction->position = block->end;
    p->read_bytes += block->records.size + BLOCK_COST_BYTES;
    *stop = p->has_more = p->read_bytes >= STEP_BYTES;
}

static oriel_status map_entry(pass *p, const log_entry *entry, oriel_error *err) {
    compaction *c = p->compaction;
    hashed_key key = key_of_entry(p->topic, entry);
    int64_t *last_offset = key_table_find(&c->last_offsets, key);
    if (!last_offset) {
        last_offset = key_table_add(&c->last_offsets, key, sizeof *last_offset);
        if (!last_offset) return fail_nomem(err);
        c->map_bytes += key.bytes.size + KEY_COST_BYTES;
    }
    *last_offset = entry->offset;
    return ORIEL_OK;
}

static oriel_status map_block(void *context, const log_block *block, bool *stop, oriel_error *err) {
    pass *p = context;
    *stop = block->appended_ms > p->compaction->newest_ms || is_map_full(p->compaction);
    if (*stop) return ORIEL_OK;
    log_cursor cursor = log_cursor_over(block);
    for (log_entry entry; log_cursor_next(&cursor, &entry);)
        if (entry.record.key.data) TRY(map_entry(p, &entry, err));
    finish_block(p, block, stop);
    return wire_check(&cursor.in, err);
}

static oriel_status map_some(compaction *c, embedded_log *log, log_topic *t, oriel_error *err) {
    pass p = {.compaction = c, .topic = t};
    TRY(log_scan(log, t, c->position, map_block, &p, err));
    if (p.has_more) return ORIEL_OK;
    c->phase = is_worth_sweeping(c, t, c->position) ? COMPACTION_SWEEPING : COMPACTION_DONE;
    c->result = (compacted){.end = c->position, .tombstone_ms = INT64_MAX};
    c->position = t->start;
    return ORIEL_OK;
}

static bool is_tombstone(const log_entry *entry) {
    return entry->record.key.data && !entry->record.value.data;
}

/* A record with no key replaces nothing, and nothing replaces it. */
static bool is_kept(const pass *p, const log_block *block, const log_entry *entry) {
    const compaction *c = p->compaction;
    if (!entry->record.key.data) return true;
    const int64_t *last_offset = key_table_find(&c->last_offsets, key_of_entry(p->topic, entry));
    if (last_offset && *last_offset > entry->offset) return false;
    return !is_tombstone(entry) || block->appended_ms > c->tombstones_to_ms;
}

/* The log cannot be written while it is scanned. */
static void plan_change(compaction *c, const log_block *block) {
    wire_put_signed(&c->changes, block->first);
    wire_put_signed(&c->changes, block->end);
    wire_put_signed(&c->changes, block->appended_ms);
    wire_put_bytes(&c->changes, buffer_slice(&c->kept));
}

static oriel_status put_changes(compaction *c, embedded_log *log, const log_topic *t,
                                oriel_error *err) {
    TRY(buffer_check(&c->kept, err));
    TRY(buffer_check(&c->changes, err));
    for (wire_reader in = {.rest = buffer_slice(&c->changes)}; in.rest.size;) {
        log_block block = {.first = wire_take_signed(&in)};
        block.end = wire_take_signed(&in);
        block.appended_ms = wire_take_signed(&in);
        block.records = wire_take_bytes(&in);
        TRY(log_put_block(log, t, &block, err));
    }
    c->changes.size = 0;
    return ORIEL_OK;
}

static oriel_status sweep_block(void *context, const log_block *block, bool *stop,
                                oriel_error *err) {
    pass *p = context;
    compaction *c = p->compaction;
    *stop = block->end > c->result.end;
    if (*stop) return ORIEL_OK;
    log_cursor cursor = log_cursor_over(block);
    int64_t next_offset = block->first;
    c->kept.size = 0;
    for (log_entry entry; log_cursor_next(&cursor, &entry);) {
        if (!is_kept(p, block, &entry)) continue;
        log_entry_put(&c->kept, &entry, next_offset);
        next_offset = entry.offset + 1;
        c->result.kept_count++;
        if (is_tombstone(&entry))
            c->result.tombstone_ms = MIN(c->result.tombstone_ms, block->appended_ms);
    }
    if (c->kept.size != block->records.size) plan_change(c, block);
    finish_block(p, block, stop);
    return wire_check(&cursor.in, err);
}

static oriel_status sweep_some(compaction *c, embedded_log *log, log_topic *t, oriel_error *err) {
    pass p = {.compaction = c, .topic = t};
    TRY(log_scan(log, t, c->position, sweep_block, &p, err));
    TRY(put_changes(c, log, t, err));
    if (!p.has_more) {
        c->phase = is_map_full(c) ? COMPACTION_NEW : COMPACTION_DONE;
        t->compacted = c->result;
        TRY(log_put_topic(log, t, err));
    }
    return log_commit(log, NULL, err);
}

static void begin_pass(compaction *c, const log_topic *t) {
    compaction_release(c);
    c->position = MAX(t->compacted.end, t->start);
    c->phase = is_worth_sweeping(c, t, t->end) ? COMPACTION_MAPPING : COMPACTION_DONE;
}

oriel_status compaction_step(compaction *c, embedded_log *log, log_topic *t, oriel_error *err) {
    if (c->phase == COMPACTION_NEW) begin_pass(c, t);
    if (c->phase == COMPACTION_MAPPING) return map_some(c, log, t, err);
    return c->phase == COMPACTION_SWEEPING ? sweep_some(c, log, t, err) : ORIEL_OK;
}

void compaction_release(compaction *c) {
    key_table_release(&c->last_offsets);
    buffer_release(&c->kept);
    buffer_release(&c->changes);
    *c = (compaction){.newest_ms = c->newest_ms, .tombstones_to_ms = c->tombstones_to_ms};
}
