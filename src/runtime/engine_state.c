/* engine_state.c - Gives queries their stored state, and saves it.
 *
 * A task is restored only when a record is about to reach it. By then a script has been executed to
 * its end, so a query that it replaces or terminates never meets the state. */
#include "base/wire.h"
#include "plan/state_terms.h"
#include "runtime/topology.h"

enum { KEYS_BYTES_AT_ONCE = 256 << 10 };

static oriel_status list_topics(const query *q, const char **out, oriel_error *err) {
    buffer text = buffer_in(&q->engine->arena);
    for (size_t i = 0; i < q->plan->source_count; i++)
        buffer_printf(&text, "%s%s", i ? " and " : "", q->inputs[i]->topic->name);
    *out = buffer_text(&text);
    return buffer_check(&text, err);
}

oriel_status query_refuse_change(const query *q, oriel_error *err) {
    oriel_error difference = *err;
    return fail(err, ORIEL_MISUSE,
                "query %s cannot go on from its stored state: %.300s. Undo the change, or start "
                "the query afresh with --reset %s",
                q->info.name, difference.message, q->info.name);
}

static oriel_status find_entry(query *q, ledger_entry **out, oriel_error *err) {
    const char *topics;
    TRY(list_topics(q, &topics, err));
    *out = ledger_find(&q->engine->ledger, q->info.name);
    if (!*out) return ledger_add(q->engine, q->info.name, topics, out, err);
    if (strcmp((*out)->topics, topics) == 0) return ORIEL_OK;
    error_set(err, NO_POS, "it read topic %s, and now reads %s", (*out)->topics, topics);
    return query_refuse_change(q, err);
}

static size_t share_of_memory(const engine *e) {
    size_t limit = e->options.storage->memory_limit, sharer_count = 0;
    for (size_t i = 0; i < e->schedule_count; i++)
        sharer_count += plan_keeps_state(e->schedule[i]->plan);
    return limit ? MAX(limit / MAX(sharer_count, 1), 1) : 0;
}

static oriel_status restore_query(query *q, oriel_error *err) {
    engine *e = q->engine;
    ledger_entry *entry;
    task_storage storage = {.store = e->options.storage->store,
                            .notes = e->options.storage->notes,
                            .memory_limit = share_of_memory(e)};
    TRY(find_entry(q, &entry, err));
    TRY(ledger_prefix(e, entry, &storage.prefix, err));
    oriel_status status = task_restore(q->task, &storage, err);
    TRY(status == ORIEL_MISUSE ? query_refuse_change(q, err) : status);
    q->entry = entry;
    q->info.rows_out = entry->rows_out;
    q->counts = entry->counts;
    q->is_closed = entry->is_closed;
    q->pacer.heard_ms = q->is_closed ? -1 : MAX(entry->heard_ms, task_latest_ms(q->task));
    return ORIEL_OK;
}

oriel_status engine_restore(engine *e, oriel_error *err) {
    if (!e->options.storage) return ORIEL_OK;
    if (!e->ledger.is_read) TRY(engine_resume(e, err));
    for (size_t i = 0; i < e->schedule_count; i++)
        if (!e->schedule[i]->entry) TRY(restore_query(e->schedule[i], err));
    return ORIEL_OK;
}

static oriel_status save_query(query *q, oriel_error *err) {
    q->entry->rows_out = q->info.rows_out;
    q->entry->counts = q->counts;
    q->entry->is_closed = q->is_closed;
    q->entry->heard_ms = q->pacer.heard_ms;
    q->entry->given_ms = query_given_ms(q);
    return task_save(q->task, err);
}

static oriel_status gather_key(void *keys, slice key, UNUSED slice bytes, bool *stop,
                               oriel_error *err) {
    wire_put_bytes(keys, key);
    *stop = ((buffer *)keys)->size >= KEYS_BYTES_AT_ONCE;
    return buffer_check(keys, err);
}

static oriel_status remove_some(state_store *store, slice prefix, buffer *keys, oriel_error *err) {
    keys->size = 0;
    TRY(store->scan(store, prefix, prefix, gather_key, keys, err));
    for (wire_reader in = {.rest = buffer_slice(keys)}; in.rest.size;)
        TRY(store->remove(store, wire_take_bytes(&in), err));
    return ORIEL_OK;
}

static oriel_status remove_all(state_store *store, slice prefix, oriel_error *err) {
    buffer keys = {0};
    oriel_status status;
    do status = remove_some(store, prefix, &keys, err);
    while (status == ORIEL_OK && keys.size);
    buffer_release(&keys);
    return status;
}

static oriel_status erase_state(engine *e, const ledger_entry *entry, oriel_error *err) {
    const engine_storage *storage = e->options.storage;
    slice prefix;
    TRY(ledger_prefix(e, entry, &prefix, err));
    if (storage->erase) return storage->erase(storage->context, prefix, err);
    if (storage->notes) TRY(remove_all(storage->notes, prefix, err));
    return remove_all(storage->store, prefix, err);
}

static oriel_status erase_dropped(engine *e, oriel_error *err) {
    ledger *l = &e->ledger;
    size_t kept_count = 0;
    for (size_t i = 0; i < l->entry_count; i++) {
        if (l->entries[i]->is_dropped)
            TRY(erase_state(e, l->entries[i], err));
        else
            l->entries[kept_count++] = l->entries[i];
    }
    l->entry_count = kept_count;
    return ORIEL_OK;
}

oriel_status engine_save(engine *e, oriel_error *err) {
    TRY(engine_restore(e, err));
    for (size_t i = 0; i < e->schedule_count; i++) TRY(save_query(e->schedule[i], err));
    TRY(ledger_write(e, err));
    return erase_dropped(e, err);
}

static oriel_status check_heir(const query *q, const plan *heir, oriel_error *err) {
    buffer terms = buffer_in(&q->engine->arena);
    state_terms_write(q->plan, &terms);
    TRY(buffer_check(&terms, err));
    oriel_status status = state_terms_check(heir, buffer_slice(&terms), err);
    if (status != ORIEL_MISUSE) return status;
    error_prefix(err, "query %s cannot be replaced by one that would lose its state", q->info.name);
    return ORIEL_INVALID_SQL;
}

static oriel_status check_same_topics(const query *q, const plan *heir, oriel_error *err) {
    bool is_same = heir->source_count == q->plan->source_count;
    for (size_t i = 0; is_same && i < heir->source_count; i++)
        is_same = strcmp(heir->sources[i]->source.def->topic, q->inputs[i]->topic->name) == 0;
    if (is_same) return ORIEL_OK;
    return fail(err, ORIEL_INVALID_SQL,
                "query %s cannot be replaced by one that reads other topics; drop it first",
                q->info.name);
}

oriel_status query_bequeath(query *q, const plan *heir, oriel_error *err) {
    if (q->engine->options.only_plans) {
        TRY(check_same_topics(q, heir, err));
        return check_heir(q, heir, err);
    }
    if (!q->entry) return ORIEL_OK;
    state_store *notes = q->engine->options.storage->notes;
    slice prefix;
    TRY(check_heir(q, heir, err));
    TRY(save_query(q, err));
    TRY(ledger_prefix(q->engine, q->entry, &prefix, err));
    q->entry = NULL;
    return notes ? remove_all(notes, prefix, err) : ORIEL_OK;
}

const query *topic_closed_reader(const engine *e, const topic *t) {
    for (size_t i = 0; i < e->schedule_count; i++) {
        const query *q = e->schedule[i];
        if (!query_reads(q, t)) continue;
        if (q->is_closed) return q;
        FOR_EACH_OUTPUT (q, out) {
            const query *closed = topic_closed_reader(e, out->reader->topic);
            if (closed) return closed;
        }
    }
    return NULL;
}

oriel_status topic_check_open(const engine *e, const topic *t, const char *origin,
                              oriel_error *err) {
    const query *closed = topic_closed_reader(e, t);
    if (!closed) return ORIEL_OK;
    return fail(err, ORIEL_MISUSE,
                "%s has new records, but an earlier run closed the windows of query %s at the end "
                "of its input. Use --keep-open for input that will grow; to start again that way, "
                "use --reset %s, and the same for each query that shares its input",
                origin, closed->info.name, closed->info.name);
}

oriel_status topic_note_insert(const engine *e, const queued_record *entry, oriel_error *err) {
    if (!e->options.storage || !entry->insert) return ORIEL_OK;
    TRY(topic_check_open(e, entry->topic, "INSERT VALUES", err));
    wire_put_word(&entry->topic->inserts, entry->insert);
    return buffer_check(&entry->topic->inserts, err);
}
