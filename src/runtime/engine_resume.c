/* engine_resume.c - Matches a script with the ledger of an earlier run.
 *
 * A query is fresh if the ledger has no entry for it. Queries that share a topic, directly or
 * through others, share a position in the input too. If all of them are fresh they start over from
 * the first record. If one is not, going back would give it records twice, so all of them go on. */
#include "base/text.h"
#include "base/wire.h"
#include "runtime/topology.h"

static oriel_status refuse_reset(const engine *e, const char *name, oriel_error *err) {
    error_set(err, NO_POS, "there is no query %s to reset", name);
    for (size_t i = 0; i < e->schedule_count; i++)
        error_append(err, "%s%s", i ? ", " : "; the names are ", e->schedule[i]->info.name);
    return ORIEL_MISUSE;
}

static oriel_status apply_resets(engine *e, oriel_error *err) {
    const engine_storage *storage = e->options.storage;
    for (size_t i = 0; i < storage->reset_count; i++) {
        const char *name = storage->resets[i];
        if (!ledger_find(&e->ledger, name) && !query_named(e, name))
            return refuse_reset(e, name, err);
    }
    for (size_t i = 0; i < storage->reset_count; i++) {
        ledger_entry *entry = ledger_find(&e->ledger, storage->resets[i]);
        if (entry) entry->is_dropped = true;
    }
    return ORIEL_OK;
}

/* The input would move on without such a query, and its state could never be used again. */
static oriel_status check_none_has_left(const engine *e, oriel_error *err) {
    for (size_t i = 0; i < e->ledger.entry_count; i++) {
        const ledger_entry *entry = e->ledger.entries[i];
        if (entry->is_dropped || query_named(e, entry->name)) continue;
        return fail(err, ORIEL_MISUSE,
                    "the data directory holds the state of query %s, which this SQL does not run; "
                    "put the query back, or drop its state with --reset %s",
                    entry->name, entry->name);
    }
    return ORIEL_OK;
}

static bool uses_topic(const query *q, const topic *t) {
    return query_reads(q, t) || query_writes(q, t);
}

/* Notes in `anchors` that the query at `index`, and all that share a topic with it, must go on
 * because `anchor` does. */
static void spread_anchor(const engine *e, size_t index, const query *anchor,
                          const query **anchors) {
    if (anchors[index]) return;
    anchors[index] = anchor;
    for (size_t t = 0; t < e->topic_count; t++) {
        if (!uses_topic(e->schedule[index], e->topics[t])) continue;
        for (size_t i = 0; i < e->schedule_count; i++)
            if (uses_topic(e->schedule[i], e->topics[t])) spread_anchor(e, i, anchor, anchors);
    }
}

static void start_over(engine *e, const query *q) {
    for (size_t i = 0; i < e->topic_count; i++) {
        topic *t = e->topics[i];
        if (!uses_topic(q, t)) continue;
        t->goes_on = false;
        t->next_offset = 0;
        t->inserts.size = t->position.size = 0;
    }
}

static oriel_status place_fresh_queries(engine *e, oriel_error *err) {
    const query **anchors;
    TRY(ALLOCATE(&e->arena, anchors, e->schedule_count, err));
    bool any_goes_on = e->schedule_count == 0;
    for (size_t i = 0; i < e->schedule_count; i++)
        if (ledger_find(&e->ledger, e->schedule[i]->info.name))
            spread_anchor(e, i, e->schedule[i], anchors);
    for (size_t i = 0; i < e->topic_count; i++) e->topics[i]->goes_on = true;
    for (size_t i = 0; i < e->schedule_count; i++) {
        const query *q = e->schedule[i];
        any_goes_on |= anchors[i] != NULL;
        if (!anchors[i])
            start_over(e, q);
        else if (!ledger_find(&e->ledger, q->info.name))
            engine_notify(e, NOTICE_WARNING, NO_POS,
                          "query %s starts with the next line of its input, because %s has got "
                          "that far. To read it all, --reset every query that shares the input",
                          q->info.name, anchors[i]->info.name);
    }
    if (!any_goes_on) e->counts = (engine_counts){0};
    return ORIEL_OK;
}

/* Moves one occurrence of an insert from the unmatched ones to the `*matched_size` bytes before. */
static bool match_insert(buffer *inserts, size_t *matched_size, uint64_t insert) {
    for (size_t at = *matched_size; at + sizeof insert <= inserts->size; at += sizeof insert) {
        if (load_be64(inserts->data + at) != insert) continue;
        store_be64(inserts->data + at, load_be64(inserts->data + *matched_size));
        store_be64(inserts->data + *matched_size, insert);
        *matched_size += sizeof insert;
        return true;
    }
    return false;
}

static void skip_inserts_taken(record_queue *inbox, topic *t) {
    size_t kept_count = 0, matched_size = 0;
    for (size_t i = 0; i < inbox->count; i++) {
        const queued_record *entry = &inbox->records[i];
        if (entry->topic != t || !match_insert(&t->inserts, &matched_size, entry->insert))
            inbox->records[kept_count++] = *entry;
    }
    inbox->count = kept_count;
}

oriel_status engine_resume(engine *e, oriel_error *err) {
    TRY(ledger_read(e, err));
    TRY(apply_resets(e, err));
    if (!e->ledger.was_found) return ORIEL_OK;
    TRY(check_none_has_left(e, err));
    TRY(place_fresh_queries(e, err));
    for (size_t i = 0; i < e->topic_count; i++) skip_inserts_taken(&e->inbox, e->topics[i]);
    return ORIEL_OK;
}

bool engine_is_resumed(const engine *e) {
    return e->ledger.was_found;
}

bool engine_topic_goes_on(const engine *e, const char *name) {
    for (size_t i = 0; i < e->topic_count; i++)
        if (strcmp(e->topics[i]->name, name) == 0) return e->topics[i]->goes_on;
    return false;
}

bool query_goes_on(const query *q) {
    return q->inputs[0]->topic->goes_on;
}
