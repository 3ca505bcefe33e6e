/* session.c - Transactions of any size, out of RocksDB's atomic batches and an undo log.
 *
 * Reads go straight to RocksDB, so what a store has gathered is written before it is read. */
#include <assert.h>
#include <stdlib.h>

#include "io/change_list.h"
#include "io/undo_log.h"

enum { KEPT_COMMIT_BYTES = 256 << 10 };

/* One of a session's two stores. */
typedef struct space {
    state_store base;
    database *db;
    buffer key; /* The space's prefix, and then the key last used. */
    size_t prefix_size;
    change_list gathered; /* What comes after the batch. */
    rocksdb_writebatch_t *batch;
    size_t batch_limit_bytes;
    undo_log *undo; /* NULL if nothing here outlives a crash. */
} space;

struct session {
    database *db;
    session *next;
    space store, notes;
    undo_log undo;
    char name[];
};

static oriel_status whole_key(space *s, slice key, slice *out, oriel_error *err) {
    s->key.size = s->prefix_size;
    buffer_append(&s->key, key);
    *out = buffer_slice(&s->key);
    return buffer_check(&s->key, err);
}

static oriel_status write_early(space *s, oriel_error *err) {
    TRY(change_list_move(&s->gathered, s->batch, err));
    if (s->undo) TRY(undo_log_record(s->undo, err));
    return rocks_write(s->db, s->batch, s->undo ? WRITE_LOGGED : WRITE_UNLOGGED, err);
}

/* Follows each change. */
static oriel_status note_change(space *s, slice key, bool is_prefix, oriel_error *err) {
    if (s->undo) TRY(undo_log_plan(s->undo, key, is_prefix, err));
    size_t size;
    rocksdb_writebatch_data(s->batch, &size);
    size += change_list_size(&s->gathered);
    return size > s->batch_limit_bytes ? write_early(s, err) : ORIEL_OK;
}

static oriel_status put(state_store *self, slice key, slice bytes, oriel_error *err) {
    space *s = (space *)self;
    TRY(whole_key(s, key, &key, err));
    change_list_add(&s->gathered, key, &bytes);
    return note_change(s, key, false, err);
}

static oriel_status remove_key(state_store *self, slice key, oriel_error *err) {
    space *s = (space *)self;
    TRY(whole_key(s, key, &key, err));
    change_list_add(&s->gathered, key, NULL);
    return note_change(s, key, false, err);
}

static oriel_status erase(space *s, slice prefix, oriel_error *err) {
    TRY(whole_key(s, prefix, &prefix, err));
    TRY(change_list_move(&s->gathered, s->batch, err));
    TRY(rocks_add_erasure(s->batch, prefix, err));
    return note_change(s, prefix, true, err);
}

static oriel_status get(state_store *self, slice key, buffer *out, bool *found, oriel_error *err) {
    space *s = (space *)self;
    TRY(write_early(s, err));
    TRY(whole_key(s, key, &key, err));
    return rocks_get(s->db, key, out, found, err);
}

typedef struct visitor {
    store_visit_fn *visit;
    void *context;
    size_t prefix_size;
} visitor;

static oriel_status visit_proper_key(void *context, slice key, slice bytes, bool *stop,
                                     oriel_error *err) {
    const visitor *v = context;
    return v->visit(v->context, slice_skip(key, v->prefix_size), bytes, stop, err);
}

static oriel_status scan(state_store *self, slice prefix, slice from, store_visit_fn *visit,
                         void *context, oriel_error *err) {
    space *s = (space *)self;
    TRY(write_early(s, err));
    TRY(whole_key(s, from, &from, err));
    visitor v = {visit, context, s->prefix_size};
    slice whole_prefix = {from.data, s->prefix_size + prefix.size};
    return rocks_scan(s->db, whole_prefix, from, visit_proper_key, &v, err);
}

static oriel_status write_prefix(const session *s, char letter, buffer *out, oriel_error *err) {
    buffer_append(out, (slice){s->name, strlen(s->name) + 1});
    buffer_append_char(out, letter);
    return buffer_check(out, err);
}

static oriel_status space_open(space *s, const session *owner, char letter, oriel_error *err) {
    *s = (space){.base = {put, remove_key, get, scan},
                 .db = owner->db,
                 .batch = rocksdb_writebatch_create(),
                 .batch_limit_bytes = rocks_batch_limit_bytes(owner->db->memory_limit)};
    TRY(write_prefix(owner, letter, &s->key, err));
    s->prefix_size = s->key.size;
    return ORIEL_OK;
}

static void space_release(space *s) {
    if (s->batch) rocksdb_writebatch_destroy(s->batch);
    change_list_release(&s->gathered);
    buffer_release(&s->key);
}

static oriel_status start(session *s, oriel_error *err) {
    TRY(space_open(&s->store, s, SPACE_STORE, err));
    TRY(space_open(&s->notes, s, SPACE_NOTES, err));
    TRY(rocks_erase(s->db, buffer_slice(&s->notes.key), WRITE_UNLOGGED, err));
    if (s->db->directory.is_temporary) return ORIEL_OK;
    s->store.undo = &s->undo;
    buffer prefix = {0};
    oriel_status status = write_prefix(s, SPACE_UNDO, &prefix, err);
    if (status == ORIEL_OK) status = undo_log_open(&s->undo, s->db, buffer_slice(&prefix), err);
    buffer_release(&prefix);
    return status;
}

/* The link to the open session of that name, or else the NULL that ends the list. */
static session **link_to(database *db, const char *name) {
    session **link = &db->sessions;
    while (*link && strcmp((*link)->name, name) != 0) link = &(*link)->next;
    return link;
}

static bool claim_name(session *s) {
    pthread_mutex_lock(&s->db->lock);
    session **link = link_to(s->db, s->name);
    bool is_free = !*link;
    if (is_free) *link = s;
    pthread_mutex_unlock(&s->db->lock);
    return is_free;
}

oriel_status session_open(database *db, const char *name, session **out, oriel_error *err) {
    *out = NULL;
    size_t name_size = strlen(name) + 1;
    session *s = calloc(1, sizeof *s + name_size);
    if (!s) return fail_nomem(err);
    s->db = db;
    memcpy(s->name, name, name_size);
    if (!claim_name(s)) {
        free(s);
        return ORIEL_OK;
    }
    oriel_status status = start(s, err);
    if (status == ORIEL_OK)
        *out = s;
    else
        session_close(s);
    return status;
}

void session_close(session *s) {
    if (!s) return;
    pthread_mutex_lock(&s->db->lock);
    *link_to(s->db, s->name) = s->next;
    pthread_mutex_unlock(&s->db->lock);
    space_release(&s->store);
    space_release(&s->notes);
    undo_log_release(&s->undo);
    free(s);
}

state_store *session_store(session *s) {
    return &s->store.base;
}

state_store *session_notes(session *s) {
    return &s->notes.base;
}

static oriel_status add_commit(session *s, rocksdb_writebatch_t *batch, oriel_error *err) {
    TRY(change_list_move(&s->store.gathered, batch, err));
    return s->store.undo ? undo_log_discard(&s->undo, batch, err) : ORIEL_OK;
}

oriel_status session_commit(session *s, bool sync, oriel_error *err) {
    TRY(add_commit(s, s->store.batch, err));
    return rocks_write(s->db, s->store.batch, sync ? WRITE_SYNCED : WRITE_LOGGED, err);
}

/* There may be hundreds of sessions, and each would keep the memory of its largest commit. */
static void release_buffers(session *s) {
    rocksdb_writebatch_destroy(s->store.batch);
    s->store.batch = rocksdb_writebatch_create();
    change_list_release(&s->store.gathered);
    buffer_release(&s->undo.planned);
}

oriel_status session_commit_with(session *s, session *other, oriel_error *err) {
    size_t size = change_list_size(&s->store.gathered) + change_list_size(&other->store.gathered);
    assert(rocksdb_writebatch_count(other->store.batch) == 0);
    TRY(add_commit(other, s->store.batch, err));
    TRY(session_commit(s, false, err));
    if (size <= KEPT_COMMIT_BYTES) return ORIEL_OK;
    release_buffers(s);
    release_buffers(other);
    return ORIEL_OK;
}

oriel_status session_erase(session *s, slice prefix, oriel_error *err) {
    TRY(erase(&s->notes, prefix, err));
    return erase(&s->store, prefix, err);
}

oriel_status session_drop_range(session *s, slice from, slice to, oriel_error *err) {
    buffer first = {0};
    TRY(whole_key(&s->store, from, &from, err));
    buffer_append(&first, from);
    oriel_status status = buffer_check(&first, err);
    if (status == ORIEL_OK) status = whole_key(&s->store, to, &to, err);
    if (status == ORIEL_OK) status = rocks_drop_range(s->db, buffer_slice(&first), to, err);
    buffer_release(&first);
    return status;
}
