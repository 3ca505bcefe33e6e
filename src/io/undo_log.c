/* undo_log.c - A record goes into RocksDB's log before the changes that it can undo, and is removed
 * in the same batch that undoes them. So a crash at any point, even in a rollback, is safe. */
#include "io/undo_log.h"

#include "base/wire.h"

/* Up to this many records are removed one by one, since a removed range slows every read. */
enum { FEW_RECORDS = 1024, RECORD_BYTES = 256 << 10 };

static slice key_prefix(const undo_log *log) {
    return (slice){log->key.data, log->key.size - sizeof(uint64_t)};
}

static slice key_of(undo_log *log, uint64_t number) {
    store_be64(log->key.data + key_prefix(log).size, ~number);
    return buffer_slice(&log->key);
}

static oriel_status roll_back(void *context, slice record_key, slice record, UNUSED bool *stop,
                              oriel_error *err) {
    undo_log *log = context;
    wire_reader in = {.rest = record};
    while (in.rest.size) {
        slice key = wire_take_bytes(&in);
        if (wire_take_unsigned(&in)) {
            slice bytes = wire_take_bytes(&in);
            rocksdb_writebatch_put(log->batch, key.data, key.size, bytes.data, bytes.size);
        } else {
            rocksdb_writebatch_delete(log->batch, key.data, key.size);
        }
    }
    TRY(wire_check(&in, err));
    rocksdb_writebatch_delete(log->batch, record_key.data, record_key.size);
    return rocks_write(log->db, log->batch, WRITE_LOGGED, err);
}

oriel_status undo_log_open(undo_log *log, database *db, slice prefix, oriel_error *err) {
    *log = (undo_log){.db = db, .batch = rocksdb_writebatch_create()};
    buffer_append(&log->key, prefix);
    wire_put_word(&log->key, 0);
    TRY(buffer_check(&log->key, err));
    return rocks_scan(db, prefix, prefix, roll_back, log, err);
}

void undo_log_release(undo_log *log) {
    if (log->batch) rocksdb_writebatch_destroy(log->batch);
    buffer_release(&log->key);
    buffer_release(&log->planned);
    buffer_release(&log->record);
    buffer_release(&log->old_bytes);
}

oriel_status undo_log_plan(undo_log *log, slice key, bool is_prefix, oriel_error *err) {
    wire_put_bytes(&log->planned, key);
    wire_put_unsigned(&log->planned, is_prefix);
    return buffer_check(&log->planned, err);
}

static oriel_status write_record(undo_log *log, oriel_error *err) {
    TRY(buffer_check(&log->record, err));
    if (log->record.size == 0) return ORIEL_OK;
    slice key = key_of(log, log->next_number++);
    rocksdb_writebatch_put(log->batch, key.data, key.size, log->record.data, log->record.size);
    log->record.size = 0;
    return rocks_write(log->db, log->batch, WRITE_LOGGED, err);
}

static oriel_status add_entry(undo_log *log, slice key, const slice *bytes, oriel_error *err) {
    wire_put_bytes(&log->record, key);
    wire_put_unsigned(&log->record, bytes != NULL);
    if (bytes) wire_put_bytes(&log->record, *bytes);
    return log->record.size >= RECORD_BYTES ? write_record(log, err) : ORIEL_OK;
}

static oriel_status add_visited(void *context, slice key, slice bytes, UNUSED bool *stop,
                                oriel_error *err) {
    return add_entry(context, key, &bytes, err);
}

static oriel_status add_key(undo_log *log, slice key, oriel_error *err) {
    bool found;
    log->old_bytes.size = 0;
    TRY(rocks_get(log->db, key, &log->old_bytes, &found, err));
    slice bytes = buffer_slice(&log->old_bytes);
    return add_entry(log, key, found ? &bytes : NULL, err);
}

oriel_status undo_log_record(undo_log *log, oriel_error *err) {
    for (wire_reader in = {.rest = buffer_slice(&log->planned)}; in.rest.size;) {
        slice key = wire_take_bytes(&in);
        bool is_prefix = wire_take_unsigned(&in);
        TRY(is_prefix ? rocks_scan(log->db, key, key, add_visited, log, err)
                      : add_key(log, key, err));
    }
    log->planned.size = 0;
    return write_record(log, err);
}

oriel_status undo_log_discard(undo_log *log, rocksdb_writebatch_t *commit, oriel_error *err) {
    uint64_t first = log->first_number;
    log->first_number = log->next_number;
    log->planned.size = 0;
    if (log->next_number - first > FEW_RECORDS)
        return rocks_add_erasure(commit, key_prefix(log), err);
    for (uint64_t number = first; number < log->next_number; number++) {
        slice key = key_of(log, number);
        rocksdb_writebatch_delete(commit, key.data, key.size);
    }
    return ORIEL_OK;
}
