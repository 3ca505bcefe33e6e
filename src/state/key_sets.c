/* key_sets.c - A set is stored as a count, and then its members' bytes in any order. */
#include "state/key_sets.h"

static void save_set(UNUSED const shelf *s, const void *payload, buffer *out) {
    const key_table *set = payload;
    wire_put_unsigned(out, set->count);
    const void *member;
    FOR_EACH_PAYLOAD (set, member) wire_put_bytes(out, key_of(member).bytes);
}

static oriel_status load_set(shelf *s, void *payload, UNUSED deadline due, wire_reader *in,
                             oriel_error *err) {
    for (size_t left = wire_take_count(in); left > 0 && !in->is_damaged; left--)
        if (!key_table_add(payload, key_hashed(wire_take_bytes(in), s->keeper->seed), 0))
            return fail_nomem(err);
    return ORIEL_OK;
}

static void release_set(UNUSED const shelf *s, void *payload) {
    key_table_release(payload);
}

void key_sets_open(key_sets *s, keeper *k, char letter) {
    static const shelf_class class = {.save = save_set, .load = load_set, .release = release_set};
    shelf_open(&s->sets, k, letter, &class, sizeof(key_table));
}

oriel_status key_sets_find(key_sets *s, hashed_key key, const key_table **out, oriel_error *err) {
    void *set;
    TRY(shelf_find(&s->sets, NULL, key, &set, err));
    *out = set;
    return ORIEL_OK;
}

oriel_status key_sets_add(key_sets *s, hashed_key key, hashed_key member, oriel_error *err) {
    void *set;
    TRY(shelf_find(&s->sets, NULL, key, &set, err));
    if (!set) TRY(shelf_add(&s->sets, NULL, key, &set, err));
    if (key_table_find(set, member)) return ORIEL_OK;
    shelf_touch(&s->sets, set);
    return key_table_add(set, member, 0) ? ORIEL_OK : fail_nomem(err);
}

oriel_status key_sets_remove(key_sets *s, hashed_key key, hashed_key member, oriel_error *err) {
    void *set;
    TRY(shelf_find(&s->sets, NULL, key, &set, err));
    void *found = set ? key_table_find(set, member) : NULL;
    if (!found) return ORIEL_OK;
    shelf_touch(&s->sets, set);
    key_table_remove(set, found);
    return ((key_table *)set)->count ? ORIEL_OK : shelf_remove(&s->sets, NULL, set, err);
}
