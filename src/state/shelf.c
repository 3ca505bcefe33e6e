/* shelf.c - Adds and removes the keys that are awake, and keeps count of what has to be saved. */
#include "state/shelf_storage.h"

#define NEVER_SAVED UINT32_MAX /* The change_place of every key, when there is no store. */

void shelf_open(shelf *s, keeper *k, char letter, const shelf_class *class, size_t payload_size) {
    *s = (shelf){.payload_size = payload_size,
                 .class = class,
                 .keeper = k,
                 .next = k->shelves,
                 .letter = letter};
    k->shelves = s;
}

slice shelf_name(const shelf *s, int64_t start_ms, slice key) {
    if (!s->class->is_windowed) return key;
    buffer *name = &s->keeper->name;
    name->size = 0;
    wire_put_word(name, (uint64_t)start_ms);
    buffer_append(name, key);
    return buffer_slice(name);
}

/* A list that could not grow fails the next save. */
void shelf_note_change(shelf *s, void *payload) {
    buffer_append(&s->changed, (slice){(const char *)&payload, sizeof payload});
    if (!s->changed.exhausted)
        entry_of(payload)->change_place = (uint32_t)(s->changed.size / sizeof payload);
}

static void forget_change(shelf *s, uint32_t place) {
    void **changed = (void **)s->changed.data;
    s->changed.size -= sizeof *changed;
    void *last = changed[place - 1] = changed[s->changed.size / sizeof *changed];
    entry_of(last)->change_place = place;
}

oriel_status shelf_add_untouched(shelf *s, shelf_window *window, hashed_key key, void **out,
                                 oriel_error *err) {
    *out = key_table_add(shelf_table(s, window), key, s->payload_size);
    if (!*out) return fail_nomem(err);
    if (window) *(int64_t *)*out = window->start_ms;
    return ORIEL_OK;
}

oriel_status shelf_add(shelf *s, shelf_window *window, hashed_key key, void **out,
                       oriel_error *err) {
    TRY(shelf_add_untouched(s, window, key, out, err));
    if (s->keeper->storage.store)
        shelf_note_change(s, *out);
    else
        entry_of(*out)->change_place = NEVER_SAVED;
    return ORIEL_OK;
}

static oriel_status note_removal(shelf *s, void *payload, oriel_error *err) {
    key_entry *entry = entry_of(payload);
    if (entry->change_place == NEVER_SAVED) return ORIEL_OK;
    if (entry->change_place) forget_change(s, entry->change_place);
    entry->change_place = 0;
    if (entry->stored_parts == 0) return ORIEL_OK;
    hashed_key name = key_hashed(shelf_name_of(s, payload), s->keeper->seed);
    TRY(buffer_check(&s->keeper->name, err));
    void *removed = key_table_add(&s->removed, name, 0);
    if (!removed) return fail_nomem(err);
    entry_of(removed)->stored_parts = entry->stored_parts;
    entry_of(removed)->generation = entry->generation;
    return ORIEL_OK;
}

oriel_status shelf_remove(shelf *s, shelf_window *window, void *payload, oriel_error *err) {
    TRY(note_removal(s, payload, err));
    s->class->release(s, payload);
    key_table_remove(shelf_table(s, window), payload);
    return ORIEL_OK;
}

static void empty_table(const shelf *s, key_table *table) {
    void *payload;
    FOR_EACH_PAYLOAD (table, payload) s->class->release(s, payload);
    key_table_release(table);
}

oriel_status shelf_remove_first_window(shelf *s, oriel_error *err) {
    shelf_window *window = timeline_first(&s->windows);
    void *payload;
    if (s->keeper->storage.store)
        FOR_EACH_PAYLOAD (&window->table, payload) TRY(note_removal(s, payload, err));
    empty_table(s, &window->table);
    timeline_remove_first(&s->windows);
    return ORIEL_OK;
}

size_t shelf_one_window(UNUSED const shelf *s, UNUSED const void *payload) {
    return 1;
}

static uint64_t count_keys(const shelf *s) {
    uint64_t count = s->table.count + s->asleep_count;
    const shelf_window *window;
    FOR_EACH_ENTRY_FROM (&s->windows, TIMELINE_START, window) count += window->table.count;
    return count;
}

uint64_t shelf_count_windows(const shelf *s) {
    if (!s->class->count_windows) return 0;
    uint64_t keys_seen = 0, windows_seen = 0;
    const void *payload;
    FOR_EACH_PAYLOAD (&s->table, payload) {
        windows_seen += s->class->count_windows(s, payload);
        if (++keys_seen == MOST_KEYS_MEASURED) break;
    }
    return keys_seen ? count_keys(s) * windows_seen / keys_seen : count_keys(s);
}

void shelf_empty(shelf *s) {
    if (s->class->forget_deadlines) s->class->forget_deadlines(s);
    empty_table(s, &s->table);
    shelf_window *window;
    FOR_EACH_ENTRY_FROM (&s->windows, TIMELINE_START, window) empty_table(s, &window->table);
    timeline_release(&s->windows);
    buffer_release(&s->changed);
}

void shelf_release(shelf *s) {
    shelf_empty(s);
    key_table_release(&s->removed);
    sleepers_release(&s->sleepers);
    buffer_release(&s->prefix);
}
