/* shelf_storage.c - Saves a shelf's keys, puts them to sleep, and wakes them. */
#include "state/shelf_storage.h"

#include "state/shelf_record.h"

oriel_status shelf_save(shelf *s, oriel_error *err) {
    TRY(buffer_check(&s->changed, err));
    void *removed;
    FOR_EACH_PAYLOAD (&s->removed, removed)
        TRY(shelf_record_remove(s, key_of(removed).bytes, entry_of(removed), err));
    key_table_release(&s->removed);

    void **changed = (void **)s->changed.data;
    for (size_t i = 0; i < s->changed.size / sizeof *changed; i++) {
        TRY(shelf_record_write(s, changed[i], err));
        entry_of(changed[i])->change_place = 0;
    }
    s->changed.size = 0;
    return ORIEL_OK;
}

static oriel_status put_to_sleep(shelf *s, const key_table *table, oriel_error *err) {
    s->asleep_count += table->count;
    if (!s->class->deadline_of) return ORIEL_OK;
    const void *payload;
    FOR_EACH_PAYLOAD (table, payload) {
        sleeper added = {s->class->deadline_of(s, payload), shelf_name_of(s, payload)};
        TRY(buffer_check(&s->keeper->name, err));
        TRY(sleepers_add(&s->sleepers, added, err));
    }
    return ORIEL_OK;
}

oriel_status shelf_evict(shelf *s, oriel_error *err) {
    TRY(shelf_save(s, err));
    TRY(sleepers_pause(&s->sleepers, err));
    TRY(put_to_sleep(s, &s->table, err));
    const shelf_window *window;
    FOR_EACH_ENTRY_FROM (&s->windows, TIMELINE_START, window)
        TRY(put_to_sleep(s, &window->table, err));
    shelf_empty(s);
    return sleepers_resume(&s->sleepers, err);
}

oriel_status shelf_fetch(shelf *s, shelf_window *window, hashed_key key, void **out,
                         oriel_error *err) {
    *out = NULL;
    slice name = shelf_name(s, window ? window->start_ms : 0, key.bytes);
    if (key_table_find(&s->removed, key_hashed(name, s->keeper->seed))) return ORIEL_OK;
    shelf_record stored;
    TRY(shelf_record_read(s, name, &stored, err));
    if (stored.parts == 0) return ORIEL_OK;
    s->asleep_count--;
    TRY(shelf_add_untouched(s, window, key, out, err));
    return shelf_record_load(s, &stored, *out, err);
}

/* Finds where the key of that name belongs. */
static oriel_status locate(shelf *s, slice name, shelf_window **window, hashed_key *key,
                           oriel_error *err) {
    wire_reader in = {.rest = name};
    *window = s->class->is_windowed ? shelf_window_at(s, (int64_t)wire_take_word(&in)) : NULL;
    *key = key_hashed(in.rest, s->keeper->seed);
    return s->class->is_windowed && !*window ? fail_nomem(err) : ORIEL_OK;
}

oriel_status shelf_wake_first(shelf *s, oriel_error *err) {
    shelf_window *window;
    hashed_key key;
    void *payload;
    TRY(locate(s, s->sleepers.first.name, &window, &key, err));
    TRY(shelf_find(s, window, key, &payload, err));
    return sleepers_advance(&s->sleepers, err);
}

oriel_status shelf_wake_due(shelf *s, int64_t time_ms, oriel_error *err) {
    while (shelf_has_due(s, time_ms)) {
        TRY(shelf_wake_first(s, err));
        if (keeper_is_full(s->keeper)) break;
    }
    return ORIEL_OK;
}

bool shelf_first_sleeper_precedes(const shelf *s, deadline due, const void *payload) {
    const sleeper *first = &s->sleepers.first;
    if (first->deadline.due_ms != due.due_ms) return first->deadline.due_ms < due.due_ms;
    if (first->deadline.rank != due.rank) return first->deadline.rank < due.rank;
    wire_reader name = {.rest = first->name};
    if (s->class->is_windowed) { /* Two windows can be due together. They wake in this order. */
        uint64_t start = wire_take_word(&name), own_start = *(const uint64_t *)payload;
        if (start != own_start) return start < own_start;
    }
    return slice_compare(name.rest, key_of(payload).bytes) < 0;
}

static bool is_possible_name(const shelf *s, slice name) {
    if (!s->class->is_windowed) return true;
    return name.size >= sizeof(int64_t) && wire_is_time((int64_t)load_be64(name.data));
}

static oriel_status restore_key(void *context, slice stored_key, slice bytes, UNUSED bool *stop,
                                oriel_error *err) {
    shelf *s = context;
    slice name = slice_skip(stored_key, s->prefix.size);
    shelf_record stored;
    if (!is_possible_name(s, name)) return wire_fail_damaged(err);
    TRY(shelf_record_parse(bytes, &stored, err));
    if (keeper_is_full(s->keeper)) {
        s->asleep_count++;
        if (!s->class->deadline_of) return ORIEL_OK;
        return sleepers_add(&s->sleepers, (sleeper){stored.deadline, name}, err);
    }
    shelf_window *window;
    hashed_key key;
    void *payload;
    TRY(locate(s, name, &window, &key, err));
    TRY(shelf_add_untouched(s, window, key, &payload, err));
    return shelf_record_load(s, &stored, payload, err);
}

oriel_status shelf_restore(shelf *s, oriel_error *err) {
    const task_storage *storage = &s->keeper->storage;
    buffer_append(&s->prefix, storage->prefix);
    buffer_append_char(&s->prefix, s->letter);
    TRY(buffer_check(&s->prefix, err));
    slice prefix = buffer_slice(&s->prefix);
    s->sleepers = (sleepers){.notes = storage->notes, .prefix = prefix};
    TRY(storage->store->scan(storage->store, prefix, prefix, restore_key, s, err));
    return sleepers_resume(&s->sleepers, err);
}
