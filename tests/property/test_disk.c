/* test_disk.c - The same few operations over memory stores and over the real database. */
#include "test_disk.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>

#include "seeds.h"
#include "state/memory_store.h"

static oriel_status copy_record(void *to, slice key, slice bytes, UNUSED bool *stop,
                                oriel_error *err) {
    state_store *store = to;
    return store->put(store, key, bytes, err);
}

/* A NULL `from` is empty. */
static void replace_store(state_store **to, state_store *from) {
    oriel_error err;
    memory_store_free(*to);
    *to = require_memory(memory_store_new());
    if (from) assert_ok(from->scan(from, slice_of(""), slice_of(""), copy_record, *to, &err));
}

void test_disk_crash(test_disk *d) {
    oriel_error err;
    if (!d->db) {
        replace_store(&d->store, d->committed);
        replace_store(&d->notes, NULL);
        return;
    }
    session_close(d->session);
    assert_ok(session_open(d->db, "test", &d->session, &err));
    d->store = session_store(d->session);
    d->notes = session_notes(d->session);
}

void test_disk_commit(test_disk *d) {
    oriel_error err;
    if (d->db)
        assert_ok(session_commit(d->session, false, &err));
    else
        replace_store(&d->committed, d->store);
}

test_disk test_disk_open(bool is_real) {
    oriel_error err;
    test_disk d = {.directory = "/tmp/oriel-test-XXXXXX"};
    if (is_real) {
        assert_non_null(mkdtemp(d.directory));
        assert_ok(database_open(d.directory, 0, &d.db, &err));
    }
    test_disk_crash(&d);
    return d;
}

static int remove_entry(const char *path, UNUSED const struct stat *status, UNUSED int kind,
                        UNUSED struct FTW *walk) {
    return remove(path);
}

void test_disk_close(test_disk *d) {
    if (d->db) {
        session_close(d->session);
        database_close(d->db);
        assert_int_equal(nftw(d->directory, remove_entry, 4, FTW_DEPTH | FTW_PHYS), 0);
        return;
    }
    memory_store_free(d->store);
    memory_store_free(d->notes);
    memory_store_free(d->committed);
}

static oriel_status count_record(void *context, slice key, slice bytes, UNUSED bool *stop,
                                 UNUSED oriel_error *err) {
    store_census *census = context;
    census->record_count++;
    census->total_bytes += key.size + bytes.size;
    census->largest_bytes = MAX(census->largest_bytes, key.size + bytes.size);
    return ORIEL_OK;
}

store_census census_of(state_store *store, slice prefix) {
    oriel_error err;
    store_census census = {0};
    assert_ok(store->scan(store, prefix, prefix, count_record, &census, &err));
    return census;
}
