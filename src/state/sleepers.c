/* sleepers.c - A note's key is the prefix, the time and the rank as words, and the name. Notes that
 * have been passed are removed a page at a time. */
#include "state/sleepers.h"

enum { PAGE_BYTES = 16 << 10 };

#define SIGN_BIT (UINT64_C(1) << 63)

static void set_floor(sleepers *s, slice key) {
    s->floor.size = 0;
    buffer_append(&s->floor, key);
}

oriel_status sleepers_pause(sleepers *s, oriel_error *err) {
    wire_reader page = {.rest = buffer_slice(&s->page)};
    while (page.rest.size > 0) {
        slice key = wire_take_bytes(&page);
        set_floor(s, key);
        if (s->has_first && page.rest.size == s->unread.rest.size) break;
        TRY(s->notes->remove(s->notes, key, err));
    }
    s->page.size = 0;
    s->has_first = false;
    return buffer_check(&s->floor, err);
}

oriel_status sleepers_add(sleepers *s, sleeper added, oriel_error *err) {
    s->key.size = 0;
    buffer_append(&s->key, s->prefix);
    wire_put_word(&s->key, (uint64_t)added.deadline.due_ms ^ SIGN_BIT);
    wire_put_word(&s->key, added.deadline.rank);
    buffer_append(&s->key, added.name);
    TRY(buffer_check(&s->key, err));
    slice key = buffer_slice(&s->key);
    if (s->floor.size == 0 || slice_compare(key, buffer_slice(&s->floor)) < 0) set_floor(s, key);
    TRY(buffer_check(&s->floor, err));
    return s->notes->put(s->notes, key, slice_of(""), err);
}

static oriel_status add_to_page(void *context, slice key, UNUSED slice bytes, bool *stop,
                                oriel_error *err) {
    buffer *page = context;
    wire_put_bytes(page, key);
    *stop = page->size >= PAGE_BYTES;
    return buffer_check(page, err);
}

static oriel_status take_first(sleepers *s, oriel_error *err) {
    s->has_first = s->unread.rest.size > 0;
    if (!s->has_first) return ORIEL_OK;
    wire_reader key = {.rest = slice_skip(wire_take_bytes(&s->unread), s->prefix.size)};
    s->first.deadline.due_ms = (int64_t)(wire_take_word(&key) ^ SIGN_BIT);
    s->first.deadline.rank = wire_take_word(&key);
    s->first.name = key.rest;
    return wire_check(&key, err);
}

oriel_status sleepers_resume(sleepers *s, oriel_error *err) {
    if (s->floor.size == 0) return ORIEL_OK;
    TRY(s->notes->scan(s->notes, s->prefix, buffer_slice(&s->floor), add_to_page, &s->page, err));
    s->unread = (wire_reader){.rest = buffer_slice(&s->page)};
    return take_first(s, err);
}

oriel_status sleepers_advance(sleepers *s, oriel_error *err) {
    TRY(take_first(s, err));
    if (s->has_first) return ORIEL_OK;
    TRY(sleepers_pause(s, err));
    return sleepers_resume(s, err);
}

void sleepers_release(sleepers *s) {
    buffer_release(&s->page);
    buffer_release(&s->floor);
    buffer_release(&s->key);
}
