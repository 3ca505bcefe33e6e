/* record_list.c - Cuts a block into records, and copies those that cannot be read in place. */
#include "format/record_list.h"

#include "base/encoding.h"
#include "base/scan.h"
#include "base/text.h"
#include "format/line_decoder.h"

static oriel_status take_records(const file_dialect *dialect, slice text, arena *a,
                                 record_list *out, oriel_error *err) {
    buffer found = buffer_in(a);
    for (slice rest = text, source; record_take(dialect, &rest, true, &source);)
        buffer_append(&found, (slice){(const char *)&source, sizeof source});
    TRY(buffer_check(&found, err));
    slice *records = (void *)found.data;
    size_t count = found.size / sizeof *records;

    uint32_t *lines_before, line_count = 0;
    TRY(ALLOCATE(a, lines_before, count + 1, err));
    const char *counted = text.data;
    for (size_t i = 0; i <= count; i++) {
        const char *start = i < count ? records[i].data : text.data + text.size;
        line_count += (uint32_t)text_count(slice_between(counted, start), '\n');
        lines_before[i] = line_count;
        counted = start;
    }
    *out = (record_list){count, records, records, lines_before, NULL};
    return ORIEL_OK;
}

/* A payload is followed by a newline, where a value in an array has a comma. */
static oriel_status copy_values(record_list *list, slice text, arena *a, oriel_error *err) {
    TRY(ALLOCATE(a, list->payloads, list->count, err));
    char *next = arena_alloc(a, text.size + list->count + PAYLOAD_PADDING);
    if (!next) return fail_nomem(err);
    for (size_t i = 0; i < list->count; i++) {
        slice source = text_trim(list->sources[i]);
        list->payloads[i] = (slice){memcpy(next, source.data, source.size), source.size};
        next += source.size;
        *next++ = '\n';
    }
    memset(next, 0, PAYLOAD_PADDING);
    return ORIEL_OK;
}

oriel_status record_list_make(const file_dialect *dialect, slice text, cpu_features cpu, arena *a,
                              record_list *out, oriel_error *err) {
    if (framing_is_json(dialect->framing)) {
        TRY(take_records(dialect, text, a, out, err));
        return copy_values(out, text, a, err);
    }
    *out = (record_list){0};
    TRY(lines_split(text, cpu, a, &out->payloads, &out->count, err));
    out->sources = out->payloads;
    return ORIEL_OK;
}

/* The first line of such a record has an open quote, and so a problem. */
static bool has_record_of_lines(const record_list *list, const file_dialect *dialect, slice text,
                                const char *const *problems) {
    if (dialect->framing != FRAME_CSV || list->lines_before) return false;
    for (size_t i = 0; i < list->count; i++) {
        if (!problems[i]) continue;
        slice line = list->sources[i], whole;
        slice rest = slice_between(line.data, text.data + text.size);
        if (record_take(dialect, &rest, true, &whole) && whole.size > line.size) return true;
    }
    return false;
}

static oriel_status replace_payload(record_list *list, size_t index, slice text, arena *a,
                                    oriel_error *err) {
    if (!list->is_recoded) {
        slice *payloads;
        TRY(ALLOCATE(a, payloads, list->count, err));
        list->payloads = memcpy(payloads, list->payloads, list->count * sizeof *payloads);
        TRY(ALLOCATE(a, list->is_recoded, list->count, err));
    }
    list->is_recoded[index] = true;
    list->payloads[index] = scan_padded_copy(a, text);
    return arena_check(a, err);
}

static oriel_status recode_records(record_list *list, const char *const *problems, recoder *r,
                                   arena *a, bool *is_changed, oriel_error *err) {
    buffer text = buffer_in(a);
    for (size_t i = 0; i < list->count; i++) {
        if (!problems[i]) continue;
        bool is_recoded;
        text.size = 0;
        TRY(recode_if_windows(r, list->payloads[i], &text, &is_recoded, err));
        if (is_recoded) TRY(replace_payload(list, i, buffer_slice(&text), a, err));
        *is_changed |= is_recoded;
    }
    return ORIEL_OK;
}

oriel_status record_list_mend(record_list *list, const file_dialect *dialect, slice text,
                              const char *const *problems, bool may_recode, arena *a,
                              bool *is_changed, oriel_error *err) {
    *is_changed = has_record_of_lines(list, dialect, text, problems);
    if (*is_changed) return take_records(dialect, text, a, list, err);
    if (!may_recode) return ORIEL_OK;
    recoder r = {0};
    oriel_status status = recode_records(list, problems, &r, a, is_changed, err);
    recoder_close(&r);
    return status;
}

oriel_status record_copy(slice source, bool may_recode, arena *a, slice *out, oriel_error *err) {
    buffer text = buffer_in(a);
    bool is_recoded = false;
    recoder r = {0};
    oriel_status status =
        may_recode ? recode_if_windows(&r, source, &text, &is_recoded, err) : ORIEL_OK;
    recoder_close(&r);
    TRY(status);
    *out = scan_padded_copy(a, is_recoded ? buffer_slice(&text) : source);
    return arena_check(a, err);
}

oriel_status record_parse_json(slice source, bool may_recode, arena *a, const json **out,
                               oriel_error *err) {
    slice text;
    *out = NULL;
    TRY(record_copy(source, may_recode, a, &text, err));
    return json_parse(a, text, out, err) == ORIEL_NOMEM ? ORIEL_NOMEM : ORIEL_OK;
}
