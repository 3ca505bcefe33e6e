/* file_warnings.c - Watches the chunks of a topic's files go by, on the engine's thread. */
#include "runtime/file_warnings.h"

#include <inttypes.h>

#include "base/text.h"
#include "runtime/unit_watch.h"

/* An input that may never end is judged by so many records. */
enum { LIVE_RECORD_COUNT = 100 };

oriel_status file_warnings_init(file_warnings *w, engine *e, const file_source *source, arena *a,
                                oriel_error *err) {
    *w = (file_warnings){.engine = e, .source = source};
    TRY(ALLOCATE(a, w->is_found, source->reader_count, err));
    for (size_t i = 0; i < source->reader_count; i++)
        TRY(ALLOCATE(a, w->is_found[i], source->readers[i]->source->format.schema.column_count,
                     err));
    return ORIEL_OK;
}

/* Whether a window gets the times of a reader's records, through any number of queries. */
static bool times_reach_window(const engine *e, const reader *r) {
    if (r->source->time.index >= 0 || r->source->format.schema.is_table) return false;
    for (size_t i = 0; i < e->schedule_count; i++) {
        const query *q = e->schedule[i];
        if (!query_reads(q, r->topic)) continue;
        if (query_has_windows(q)) return true;
        if (!q->info.sink || q->info.sink->time.index >= 0) continue;
        const topic *written = q->outputs[OUTPUT_RESULT].reader->topic;
        for (size_t n = 0; n < written->reader_count; n++)
            if (times_reach_window(e, written->readers[n])) return true;
    }
    return false;
}

static void warn_of_missing_time(file_warnings *w, const input_file *file, const source_def *def) {
    const schema *s = &def->format.schema;
    const char *example = "column";
    for (size_t i = s->column_count; i-- > 0;)
        if (s->columns[i].type->kind == TYPE_TIMESTAMP) example = s->columns[i].name;
    engine_notify(
        w->engine, NOTICE_WARNING, NO_POS,
        "%s has no TIMESTAMP column, so windows see every record of %s at the time %s. To use "
        "event time, add timestamp='%s' to its WITH clause",
        def->name, file->path, file->is_live ? "it is read" : "the file was last changed", example);
    w->has_warned_of_time = true;
}

void warn_of_layouts(file_warnings *w, const input_file *file) {
    /* An earlier run may have met the columns that this one does not. */
    *w = (file_warnings){w->engine, w->source, w->has_warned_of_time,
                         .has_warned_of_columns = file->is_resumed, .is_found = w->is_found};
    for (size_t i = 0; i < w->source->reader_count; i++) {
        const reader *r = w->source->readers[i];
        const line_layout *layout = file->layouts[i];
        memset(w->is_found[i], 0, line_layout_unseen(layout)->count * sizeof(bool));
        for (size_t n = 0; line_layout_warning(layout, n); n++)
            engine_notify(w->engine, NOTICE_WARNING, NO_POS, "%s: %s", file->path,
                          line_layout_warning(layout, n));
        if (!line_layout_has_times(layout) && !w->has_warned_of_time &&
            times_reach_window(w->engine, r))
            warn_of_missing_time(w, file, r->source);
    }
}

static void warn_of_mixed_topics(file_warnings *w, const chunk *c) {
    slice other = c->results->other_topic;
    if (other.size == 0 || w->has_warned_of_topics) return;
    w->has_warned_of_topics = true;
    engine_notify(w->engine, NOTICE_WARNING, NO_POS,
                  "%s holds records of several topics, such as %.*s, and all of them go to %s. "
                  "Give each topic a file of its own",
                  c->file->path, SLICE_ARGS(text_excerpt(other)),
                  w->source->readers[0]->source->name);
}

static void warn_once(const file_warnings *w, const round_origin *origin, doubt d,
                      bool *has_warned) {
    if (!d.text || *has_warned) return;
    *has_warned = true;
    engine_notify(w->engine, NOTICE_WARNING, NO_POS, "%s:%" PRIu64 ": %s", origin->path,
                  origin_number(origin, d.place), d.text);
}

static doubt doubt_of_encoding(const record_list *records) {
    if (!records->is_recoded) return (doubt){0};
    size_t first = 0;
    while (!records->is_recoded[first]) first++;
    return (doubt){"text that is not UTF-8 is read as Windows-1252. To say what it is, add "
                   "FILE_ENCODING='WINDOWS-1252', 'EUC-KR' or the like to the WITH clause",
                   .place = first};
}

/* Returns whether the reader has any column that a record has had. */
static bool note_found_columns(file_warnings *w, const chunk *c, size_t number) {
    const missing_columns *unseen = line_layout_unseen(c->file->layouts[number]);
    const schema *s = &w->source->readers[number]->source->format.schema;
    bool has_any =
        unseen->count < schema_count_role(s, COLUMN_KEY) + schema_count_role(s, COLUMN_VALUE);
    for (size_t i = 0; i < unseen->count; i++) {
        w->is_found[number][i] |=
            line_decoder_has_met(c->decoders[number], unseen->columns[i].index);
        has_any |= w->is_found[number][i];
    }
    return has_any;
}

static oriel_status warn_of_columns(file_warnings *w, const input_file *file, oriel_error *err) {
    if (w->has_warned_of_columns || w->record_count == 0) return ORIEL_OK;
    w->has_warned_of_columns = true;
    buffer list = {0};
    for (size_t i = 0; i < w->source->reader_count && file->layouts; i++) {
        list.size = 0;
        const missing_columns *unseen = line_layout_unseen(file->layouts[i]);
        if (missing_columns_append(&list, unseen, w->is_found[i]) && !list.exhausted)
            engine_notify(w->engine, NOTICE_WARNING, NO_POS, "%s: no record %shas %s", file->path,
                          file->is_live ? "so far " : "", buffer_text(&list));
    }
    oriel_status status = buffer_check(&list, err);
    buffer_release(&list);
    return status;
}

oriel_status warn_of_records(file_warnings *w, const chunk *c, const round_origin *origin,
                             oriel_error *err) {
    slice text = text_trim(c->text);
    if (c->file->dialect.framing == FRAME_JSON_ARRAY && text.size > 0)
        w->is_in_array = !slice_ends_with(text, "]");
    if (c->records.count == 0) return ORIEL_OK;
    warn_of_mixed_topics(w, c);
    warn_once(w, origin, doubt_of_encoding(&c->records), &w->has_warned_of_encoding);
    bool fits = true;
    for (size_t i = 0; i < w->source->reader_count; i++) {
        for (doubt_kind kind = 0; kind < DOUBT_COUNT; kind++)
            warn_once(w, origin, c->results[i].doubts[kind], &w->has_warned_of[kind]);
        TRY(unit_watch_rows(w->engine, w->source->readers[i], &c->results[i], origin, err));
        if (w->record_count == 0)
            unit_watch_other_columns(w->engine, w->source->readers[i], &c->results[i].rows,
                                     c->records.payloads, origin);
        fits &= note_found_columns(w, c, i);
    }
    w->record_count += c->results->rows.row_count;
    bool is_due = c->file->is_live && (!fits || w->record_count >= LIVE_RECORD_COUNT);
    return is_due ? warn_of_columns(w, c->file, err) : ORIEL_OK;
}

oriel_status warn_of_end(file_warnings *w, const chunk *c, oriel_error *err) {
    if (c->has_left_line && !c->file->layouts)
        engine_notify(w->engine, NOTICE_WARNING, NO_POS,
                      "%s has no record with its newline yet, so it is left for a later run",
                      c->file->path);
    else if (c->has_left_line)
        engine_notify(w->engine, NOTICE_WARNING, NO_POS,
                      "the last line of %s has no newline yet, so it is left for a later run",
                      c->file->path);
    else if (w->is_in_array && !w->source->leaves_last_line)
        engine_notify(w->engine, NOTICE_WARNING, NO_POS,
                      "%s ends inside its array, so it may have been cut short", c->file->path);
    w->is_in_array = false;
    return warn_of_columns(w, c->file, err);
}
