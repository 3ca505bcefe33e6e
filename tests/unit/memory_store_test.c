/* memory_store_test.c - The skip list against a plain array, under seeded random changes. */
#include "unit.h"

#include "state/memory_store.h"

/* The keys are all strings of up to four of these bytes, in order. */
static const char letters[] = {0, 'a', (char)0x80, (char)0xff};
enum { LONGEST_KEY = 4, KEY_COUNT = 1 + 4 + 16 + 64 + 256, STEPS = 20000 };

typedef struct entry {
    slice key, bytes;
    bool is_present;
} entry;

typedef struct model {
    arena arena;
    entry entries[KEY_COUNT];
    size_t count;
    slice prefix;       /* Of the scan in hand. */
    size_t next, quota; /* Where it has come to, and how many more keys it wants. */
} model;

static void list_keys(model *m, char *key, size_t size) {
    m->entries[m->count++].key = (slice){arena_text(&m->arena, (slice){key, size}), size};
    for (size_t i = 0; size < LONGEST_KEY && i < LENGTH(letters); i++) {
        key[size] = letters[i];
        list_keys(m, key, size + 1);
    }
}

static const entry *next_in_scan(model *m) {
    while (m->next < KEY_COUNT) {
        const entry *e = &m->entries[m->next++];
        if (e->is_present && slice_has_prefix(e->key, m->prefix)) return e;
    }
    return NULL;
}

static oriel_status visit(void *context, slice key, slice bytes, bool *stop,
                          UNUSED oriel_error *err) {
    model *m = context;
    const entry *expected = next_in_scan(m);
    assert_true(m->quota > 0 && expected && slice_equal(key, expected->key) &&
                slice_equal(bytes, expected->bytes));
    *stop = --m->quota == 0;
    return ORIEL_OK;
}

static void check_scan(state_store *store, model *m, size_t from, uint64_t *seed) {
    oriel_error err;
    slice key = m->entries[from].key;
    m->prefix = (slice){key.data, (size_t)random_below(seed, (int64_t)key.size + 1)};
    m->next = from;
    m->quota = 1 + (size_t)random_below(seed, 30);
    assert_ok(store->scan(store, m->prefix, key, visit, m, &err));
    if (m->quota) assert_null(next_in_scan(m));
}

static void check_get(state_store *store, model *m, const entry *e) {
    oriel_error err;
    buffer out = buffer_in(&m->arena);
    buffer_append_char(&out, '>');
    bool found;
    assert_ok(store->get(store, e->key, &out, &found, &err));
    assert_int_equal(found, e->is_present);
    assert_string_equal(buffer_text(&out),
                        arena_printf(&m->arena, ">%s", found ? e->bytes.data : ""));
}

static void it_is_an_ordered_map(UNUSED void **state) {
    oriel_error err;
    model m = {0};
    list_keys(&m, (char[LONGEST_KEY]){0}, 0);
    state_store *store = memory_store_new();
    uint64_t seed = 7;
    for (int step = 0; step < STEPS; step++) {
        entry *e = &m.entries[random_below(&seed, KEY_COUNT)];
        e->is_present = random_below(&seed, 2);
        e->bytes = slice_of(arena_printf(&m.arena, "%.0d", step % 5 * step));
        if (e->is_present)
            assert_ok(store->put(store, e->key, e->bytes, &err));
        else
            assert_ok(store->remove(store, e->key, &err));
        check_get(store, &m, e);
        check_scan(store, &m, (size_t)random_below(&seed, KEY_COUNT), &seed);
    }
    memory_store_free(store);
    arena_release(&m.arena);
}

static oriel_status refuse(void *context, UNUSED slice key, UNUSED slice bytes, UNUSED bool *stop,
                           oriel_error *err) {
    ++*(int *)context;
    return fail(err, ORIEL_FAILED, "no");
}

static void a_failing_visitor_ends_the_scan(UNUSED void **state) {
    oriel_error err;
    state_store *store = memory_store_new();
    slice none = slice_of("");
    assert_ok(store->put(store, slice_of("a"), none, &err));
    assert_ok(store->put(store, slice_of("b"), none, &err));
    int visits = 0;
    assert_int_equal(store->scan(store, none, none, refuse, &visits, &err), ORIEL_FAILED);
    assert_int_equal(visits, 1);
    memory_store_free(store);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_is_an_ordered_map),
        cmocka_unit_test(a_failing_visitor_ends_the_scan),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
