/* task_state.c - Saves and restores a task. Under its prefix, the store holds
 *
 *     '.'                    the format's version and the plan's terms
 *     kind ordinal '.'       an operator's clock and counters
 *     kind ordinal ...       its shelves
 *
 * An operator is known by its kind and by how many of that kind lie below it in the whole plan, so
 * neither a filter that comes or goes nor the cut into stages changes its name. */
#include "exec/task_state.h"

#include "plan/state_terms.h"

enum { FORMAT_VERSION = 1 };

static char letter_of(node_kind kind) {
    switch (kind) {
    case NODE_REMEMBER: return 'R';
    case NODE_AGGREGATE: return 'A';
    case NODE_DEDUPLICATE: return 'D';
    case NODE_FILL: return 'E';
    case NODE_TOP: return 'N';
    case NODE_THROTTLE: return 'H';
    case NODE_SUPPRESS: return 'U';
    case NODE_MATERIALIZE: return 'M';
    case NODE_STREAM_JOIN: return 'S';
    case NODE_LOOKUP_JOIN: return 'L';
    case NODE_TABLE_JOIN: return 'T';
    default: return 'F';
    }
}

static size_t count_of_kind(const plan_node *node, node_kind kind) {
    if (!node) return 0;
    return (node->kind == kind) + count_of_kind(node->input, kind) +
           count_of_kind(node->right, kind);
}

/* The record of the task or operator that has a storage. */
typedef struct own_record {
    buffer key, bytes;
} own_record;

static own_record own_record_of(const task_storage *storage, arena *a) {
    own_record r = {buffer_in(a), buffer_in(a)};
    buffer_append(&r.key, storage->prefix);
    buffer_append_char(&r.key, '.');
    return r;
}

/* `out` has no data if there is no such record. */
static oriel_status read_own(const task_storage *storage, arena *a, wire_reader *out,
                             oriel_error *err) {
    own_record r = own_record_of(storage, a);
    bool found;
    TRY(buffer_check(&r.key, err));
    TRY(storage->store->get(storage->store, buffer_slice(&r.key), &r.bytes, &found, err));
    *out = (wire_reader){.rest = found ? buffer_slice(&r.bytes) : (slice){0}};
    return ORIEL_OK;
}

static oriel_status write_own(const task_storage *storage, const own_record *r, oriel_error *err) {
    TRY(buffer_check(&r->key, err));
    TRY(buffer_check(&r->bytes, err));
    return storage->store->put(storage->store, buffer_slice(&r->key), buffer_slice(&r->bytes), err);
}

static oriel_status check_terms(const plan *p, const task_storage *storage, arena *a,
                                oriel_error *err) {
    wire_reader in;
    TRY(read_own(storage, a, &in, err));
    if (!in.rest.data) return ORIEL_OK;
    uint64_t version = wire_take_unsigned(&in);
    TRY(wire_check(&in, err));
    if (version == FORMAT_VERSION) return state_terms_check(p, in.rest, err);
    return fail(err, ORIEL_IO, "the state is in format %llu, which needs a newer Oriel",
                (unsigned long long)version);
}

oriel_status task_check_stored(const plan *p, const task_storage *storage, oriel_error *err) {
    arena scratch = {0};
    oriel_status status = check_terms(p, storage, &scratch, err);
    arena_release(&scratch);
    return status;
}

static oriel_status save_terms(task *t, oriel_error *err) {
    own_record r = own_record_of(&t->storage, &t->arena);
    wire_put_unsigned(&r.bytes, FORMAT_VERSION);
    state_terms_write(t->plan, &r.bytes);
    return write_own(&t->storage, &r, err);
}

static oriel_status restore_op(op *self, task_storage storage, oriel_error *err) {
    buffer prefix = buffer_in(self->lasting);
    buffer_append(&prefix, storage.prefix);
    buffer_append_char(&prefix, letter_of(self->node->kind));
    wire_put_unsigned(&prefix, count_of_kind(self->node, self->node->kind));
    TRY(buffer_check(&prefix, err));
    storage.prefix = buffer_slice(&prefix);
    wire_reader in;
    TRY(read_own(&storage, self->lasting, &in, err));
    if (in.rest.data && self->class->load) self->class->load(self, &in);
    if (in.rest.size && self->jumps) jump_watch_load(self->jumps, &in);
    TRY(wire_check_end(&in, err));
    return keeper_restore(&self->keeper, &storage, err);
}

static oriel_status save_op(op *self, oriel_error *err) {
    meter *previous = meter_switch(keeper_meter(&self->keeper));
    oriel_status status = keeper_save(&self->keeper, err);
    meter_switch(previous);
    if (status != ORIEL_OK || !self->class->save) return status;
    arena_reset(&self->scratch);
    own_record r = own_record_of(&self->keeper.storage, &self->scratch);
    self->class->save(self, &r.bytes);
    if (self->jumps) jump_watch_save(self->jumps, &r.bytes);
    return write_own(&self->keeper.storage, &r, err);
}

static size_t count_keepers(const task *t) {
    size_t count = 0;
    for (size_t i = 0; i < t->op_count; i++) count += t->ops[i]->keeper.shelves != NULL;
    return count;
}

oriel_status task_restore(task *t, const task_storage *storage, oriel_error *err) {
    buffer prefix = buffer_in(&t->arena);
    buffer_append(&prefix, storage->prefix);
    TRY(buffer_check(&prefix, err));
    t->storage = *storage;
    t->storage.prefix = buffer_slice(&prefix);
    TRY(task_check_stored(t->plan, storage, err));

    task_storage share = t->storage;
    size_t keeper_count = MAX(count_keepers(t), 1);
    share.memory_limit = (storage->memory_limit + keeper_count - 1) / keeper_count;
    for (size_t i = 0; i < t->op_count; i++)
        if (t->ops[i]->keeper.shelves) TRY(restore_op(t->ops[i], share, err));
    return ORIEL_OK;
}

oriel_status task_save(task *t, oriel_error *err) {
    if (!t->has_saved_terms) TRY(save_terms(t, err));
    t->has_saved_terms = true;
    for (size_t i = 0; i < t->op_count; i++)
        if (t->ops[i]->keeper.shelves) TRY(save_op(t->ops[i], err));
    return ORIEL_OK;
}
