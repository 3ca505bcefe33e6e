/* outlet.c - Encodes, caches and places the records of a sink. */
#include "runtime/kafka/outlet.h"

#include "base/held.h"

/* The latest change of one key. */
typedef struct cached {
    uint64_t number;
    size_t size;
    record *record; /* One block, with all that it points to. */
} cached;

oriel_status outlet_open(outlet *o, oriel_error *err) {
    o->seed = unique_number();
    TRY(producer_find_topic(o->place->producer, o->sink->topic, &o->topic, err));
    return record_encoder_new(&o->sink->format, &o->encoder, err);
}

static void empty_cache(outlet *o) {
    cached *entry;
    FOR_EACH_PAYLOAD (&o->cache, entry) free(entry->record);
    key_table_release(&o->cache);
    o->cache_bytes = 0;
}

void outlet_release(outlet *o) {
    empty_cache(o);
    record_encoder_free(o->encoder);
    arena_release(&o->scratch);
}

int partition_of_key(const source_def *source, slice key, int partition_count) {
    window_kind window = source->format.schema.window;
    size_t suffix_size = (window == WINDOW_SESSION ? 2 : window != WINDOW_NONE) * sizeof(int64_t);
    key.size -= MIN(suffix_size, key.size);
    return kafka_partition_of(key, partition_count);
}

static int choose_partition(const outlet *o, slice key) {
    if (!key.data && o->keyless_partition >= 0) return o->keyless_partition % o->partition_count;
    if (!key.data) return (int)(o->place->tally.rows_out % (uint64_t)o->partition_count);
    return partition_of_key(o->sink, key, o->partition_count);
}

oriel_status outlet_send(outlet *o, const record *r, oriel_error *err) {
    TRY(workplace_send(o->place, o->topic, choose_partition(o, r->key), r, err));
    o->place->tally.rows_out += !o->is_uncounted;
    return ORIEL_OK;
}

static int compare_changes(const void *left, const void *right) {
    return COMPARE(((const cached *)left)->number, ((const cached *)right)->number);
}

/* In the order of the changes. The cache belongs to no operator, so it is on no meter. */
oriel_status outlet_flush(outlet *o, oriel_error *err) {
    if (o->cache.count == 0) return ORIEL_OK;
    cached *changes = malloc(o->cache.count * sizeof *changes);
    if (!changes) return fail_nomem(err);
    size_t count = 0;
    const cached *entry;
    FOR_EACH_PAYLOAD (&o->cache, entry) changes[count++] = *entry;
    qsort(changes, count, sizeof *changes, compare_changes);
    oriel_status status = ORIEL_OK;
    for (size_t i = 0; status == ORIEL_OK && i < count; i++)
        status = outlet_send(o, changes[i].record, err);
    free(changes);
    meter *previous = meter_switch(NULL);
    empty_cache(o);
    meter_switch(previous);
    return status;
}

static slice copy_to(char **space, slice bytes) {
    if (!bytes.data) return bytes;
    *space += bytes.size;
    return (slice){memcpy(*space - bytes.size, bytes.data, bytes.size), bytes.size};
}

static size_t record_size(const record *r) {
    size_t size = sizeof *r + r->key.size + r->value.size;
    for (size_t i = 0; i < r->header_count; i++)
        size += sizeof(record_header) + r->headers[i].key.size + r->headers[i].value.size;
    return size;
}

static void copy_record(record *copy, const record *r) {
    record_header *headers = (record_header *)(copy + 1);
    char *space = (char *)(headers + r->header_count);
    *copy = (record){.time_ms = r->time_ms, .headers = headers, .header_count = r->header_count};
    copy->key = copy_to(&space, r->key);
    copy->value = copy_to(&space, r->value);
    for (size_t i = 0; i < r->header_count; i++) {
        headers[i].key = copy_to(&space, r->headers[i].key);
        headers[i].value = copy_to(&space, r->headers[i].value);
    }
}

static oriel_status cache_record(outlet *o, const record *r, oriel_error *err) {
    hashed_key key = key_hashed(r->key, o->seed);
    cached *entry = key_table_find(&o->cache, key);
    if (!entry) entry = key_table_add(&o->cache, key, sizeof *entry);
    size_t size = record_size(r);
    record *copy = entry ? realloc(entry->record, size) : NULL;
    if (!copy) return fail_nomem(err);
    copy_record(copy, r);
    o->cache_bytes += size - entry->size;
    *entry = (cached){++o->change_count, size, copy};
    return o->cache_bytes > o->cache_limit ? outlet_flush(o, err) : ORIEL_OK;
}

oriel_status outlet_write(void *context, const batch *rows, oriel_error *err) {
    outlet *o = context;
    arena_reset(&o->scratch);
    FOR_EACH_ROW (rows, row) {
        record r;
        TRY(record_encode(o->encoder, rows, row, &o->scratch, &r, err));
        TRY(o->cache_limit && r.key.data ? cache_record(o, &r, err) : outlet_send(o, &r, err));
    }
    return ORIEL_OK;
}
