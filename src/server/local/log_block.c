/* log_block.c - Encodes records into blocks, and reads them back. */
#include "server/local/log_block.h"

#include "base/scan.h"

enum { BLOCK_BYTES = 32 << 10, KEPT_DRAFT_BYTES = 64 << 10 };

void log_block_put(buffer *out, const log_block *block) {
    wire_put_unsigned(out, (uint64_t)(block->end - block->first));
    wire_put_signed(out, block->appended_ms);
    buffer_append(out, block->records);
}

oriel_status log_block_take(slice bytes, int64_t end, log_block *out, oriel_error *err) {
    wire_reader in = {.rest = bytes};
    uint64_t span = wire_take_unsigned(&in);
    int64_t appended_ms = wire_take_signed(&in);
    if (end < 0 || span > (uint64_t)end) wire_reject(&in);
    TRY(wire_check(&in, err));
    *out = (log_block){end - (int64_t)span, end, appended_ms, in.rest};
    return ORIEL_OK;
}

static void put_payload(buffer *out, slice payload) {
    wire_put_unsigned(out, payload.data ? payload.size + 1 : 0);
    if (payload.data) buffer_append(out, payload);
}

static slice take_payload(wire_reader *in) {
    uint64_t size_and_one = wire_take_unsigned(in);
    return size_and_one ? wire_take_exactly(in, size_and_one - 1) : (slice){0};
}

static void put_record(buffer *out, const record *r) {
    wire_put_unsigned(out, 0);
    wire_put_signed(out, r->time_ms);
    put_payload(out, r->key);
    put_payload(out, r->value);
    wire_put_unsigned(out, r->header_count);
    for (size_t i = 0; i < r->header_count; i++) {
        put_payload(out, r->headers[i].key);
        put_payload(out, r->headers[i].value);
    }
}

bool log_cursor_next(log_cursor *cursor, log_entry *out) {
    wire_reader *in = &cursor->in;
    if (in->rest.size == 0) return false;
    uint64_t skipped = wire_take_unsigned(in);
    if (skipped >= (uint64_t)(cursor->end - cursor->next_offset)) wire_reject(in);
    const char *start = in->rest.data;
    out->record = (record){.time_ms = wire_take_signed(in)};
    out->record.key = take_payload(in);
    out->record.value = take_payload(in);
    out->record.header_count = wire_take_count(in);
    const char *headers = in->rest.data;
    for (size_t i = 0; i < 2 * out->record.header_count; i++) take_payload(in);
    if (in->is_damaged) return false;
    out->headers = slice_between(headers, in->rest.data);
    out->bytes = slice_between(start, in->rest.data);
    out->offset = cursor->next_offset + (int64_t)skipped;
    cursor->next_offset = out->offset + 1;
    return true;
}

static slice copy_payload(arena *a, slice payload) {
    return payload.data ? scan_padded_copy(a, payload) : payload;
}

record log_entry_copy(const log_entry *entry, arena *a) {
    record copy = entry->record;
    copy.key = copy_payload(a, copy.key);
    copy.value = copy_payload(a, copy.value);
    if (copy.header_count == 0) return copy;
    record_header *headers = ARENA_ARRAY(a, record_header, copy.header_count);
    wire_reader in = {.rest = entry->headers};
    for (size_t i = 0; headers && i < copy.header_count; i++) {
        headers[i].key = copy_payload(a, take_payload(&in));
        headers[i].value = copy_payload(a, take_payload(&in));
    }
    copy.headers = headers;
    return copy;
}

void log_entry_put(buffer *out, const log_entry *entry, int64_t next_offset) {
    wire_put_unsigned(out, (uint64_t)(entry->offset - next_offset));
    buffer_append(out, entry->bytes);
}

static size_t count_cuts(const log_draft *draft) {
    return draft->cuts.size / sizeof(log_cut);
}

static void cut_if_full(log_draft *draft) {
    const log_cut *cuts = (const log_cut *)draft->cuts.data;
    size_t block_start = draft->cuts.size ? cuts[count_cuts(draft) - 1].size : 0;
    if (draft->bytes.size - block_start < BLOCK_BYTES) return;
    log_cut cut = {draft->bytes.size, draft->count};
    buffer_append(&draft->cuts, (slice){(const char *)&cut, sizeof cut});
}

oriel_status log_draft_add(log_draft *draft, const record *records, size_t count,
                           oriel_error *err) {
    log_draft before = *draft;
    for (size_t i = 0; i < count; i++) {
        cut_if_full(draft);
        put_record(&draft->bytes, &records[i]);
        draft->count++;
    }
    if (!draft->bytes.exhausted && !draft->cuts.exhausted) return ORIEL_OK;
    draft->bytes.exhausted = draft->cuts.exhausted = false;
    draft->bytes.size = before.bytes.size;
    draft->cuts.size = before.cuts.size;
    draft->count = before.count;
    return fail_nomem(err);
}

bool log_draft_cut(const log_draft *draft, size_t index, log_cut *cut) {
    if (draft->count == 0 || index > count_cuts(draft)) return false;
    *cut = index < count_cuts(draft) ? ((const log_cut *)draft->cuts.data)[index]
                                     : (log_cut){draft->bytes.size, draft->count};
    return true;
}

void log_draft_clear(log_draft *draft) {
    if (draft->bytes.capacity > KEPT_DRAFT_BYTES) log_draft_release(draft);
    draft->bytes.size = draft->cuts.size = draft->count = 0;
}

void log_draft_release(log_draft *draft) {
    buffer_release(&draft->bytes);
    buffer_release(&draft->cuts);
    *draft = (log_draft){0};
}
