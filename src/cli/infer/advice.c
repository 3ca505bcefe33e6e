/* advice.c - What to tell somebody who has written no declaration, when something goes wrong. */
#include "base/text.h"
#include "base/wording.h"
#include "cli/script.h"
#include "sql/keywords.h"

static const inferred_stream *find_stream(const script *s, slice name) {
    for (size_t i = 0; i < s->inferred.count; i++)
        if (text_is(name, s->inferred.streams[i].name)) return &s->inferred.streams[i];
    return NULL;
}

static const inferred_stream *first_stream_in(const script *s, const ast_query *syntax) {
    const inferred_stream *found = find_stream(s, slice_of(syntax->from.name.text));
    for (size_t i = 0; !found && i < syntax->join_count; i++)
        found = find_stream(s, slice_of(syntax->joins[i].source.name.text));
    return found;
}

static const char *describe_sample(const script *s, const inferred_stream *stream) {
    buffer text = buffer_in(s->arena);
    append_counted(&text, stream->declaration.record_count, "record");
    buffer_printf(&text, " at the start of %s", input_name(stream->path));
    return buffer_text(&text);
}

static void explain_missing_field(const script *s, const inferred_stream *stream,
                                  oriel_error *err) {
    if (stream->declaration.record_count == 0) return;
    error_append(err,
                 ". The fields of %s were inferred from %s. For one that comes later, raise "
                 "--sample, or add it to what `oriel infer` prints",
                 stream->name, describe_sample(s, stream));
}

static void explain_missing_stream(const script *s, oriel_error *err) {
    for (size_t i = 0; i < s->inferred.input_count; i++) {
        named_path input;
        oriel_error unfit;
        if (s->inferred.inputs[i].stream_name ||
            named_path_split(s->options->inputs.items[i], s->arena, &input, &unfit) != ORIEL_OK)
            continue;
        const char *name = input.name ? input.name : stream_name_of_file(input.path, s->arena);
        if (!name || !*name) continue;
        const char *quote = is_digit(*name) || is_reserved_word(slice_of(name)) ? "`" : "";
        error_append(err, ". To infer one from %s, call it %s%s%s, or name it with -i NAME=FILE",
                     input.path, quote, name, quote);
        return;
    }
}

void inferred_streams_explain(const script *s, const statement *failed, oriel_error *err) {
    if (failed->explained) failed = failed->explained;
    slice message = slice_of(err->message);
    const inferred_stream *stream = failed->query ? first_stream_in(s, failed->query) : NULL;
    if (slice_ends_with(message, "?")) return; /* It already says what was probably meant. */
    if (slice_starts_with(message, "there is no stream or table")) {
        if (!s->has_declared && !s->is_on_broker) explain_missing_stream(s, err);
    } else if (stream && (slice_starts_with(message, "there is no column") ||
                          slice_starts_with(message, "there is no field"))) {
        explain_missing_field(s, stream, err);
    }
}

const char *inferred_streams_advise_on(const script *s, const char *problem) {
    if (!strstr(problem, ": cannot read ")) return NULL;
    for (size_t i = 0; i < s->inferred.input_count; i++) {
        const inferred_input *input = &s->inferred.inputs[i];
        if (!input->stream_name) continue;
        if (!slice_starts_with(slice_of(problem), input_name(input->path))) continue;
        const inferred_stream *stream = find_stream(s, slice_of(input->stream_name));
        if (stream->declaration.record_count == 0) return NULL;
        return arena_printf(s->arena,
                            "that type was inferred from %s. To read such records, raise --sample, "
                            "or change the type in what `oriel infer` prints",
                            describe_sample(s, stream));
    }
    return NULL;
}

static bool uses_time(const ast_query *syntax) {
    bool is_used = syntax->window.kind != WINDOW_NONE || syntax->deduplicate_within.is_given;
    for (size_t i = 0; i < syntax->join_count; i++) is_used |= syntax->joins[i].before.is_given;
    return is_used;
}

static const script_query *entry_of(const script *s, const query *q) {
    const script_query *entry = s->queries;
    while (entry->query != q) entry++;
    return entry;
}

/* The first read, from `first` on, that puts the source's times in windows, through any number of
 * queries; or NULL. */
static const script_read *find_timed_read(const script *s, const source_def *source, size_t first) {
    for (size_t i = first; i < s->read_count; i++) {
        const script_read *read = &s->reads[i];
        if (read->source != source) continue;
        if (uses_time(entry_of(s, read->reader)->syntax)) return read;
        const source_def *sink = query_describe(read->reader).sink;
        bool passes_time = sink && sink->time.index < 0 && !sink->format.schema.is_table;
        const script_read *later = passes_time ? find_timed_read(s, sink, i + 1) : NULL;
        if (later) return later;
    }
    return NULL;
}

static oriel_status check_has_time(const script *s, const inferred_stream *stream,
                                   oriel_error *err) {
    const source_def *source = catalog_find_source(engine_catalog(s->engine), stream->name);
    if (!source || source->time.index >= 0) return ORIEL_OK;
    const script_read *read = find_timed_read(s, source, 0);
    if (!read) return ORIEL_OK;
    error_set(err, read->pos, "windows need the time of each record of %s: add --time %sFIELD. %s",
              stream->name, s->inferred.count > 1 ? "[NAME=]" : "",
              stream->declaration.time_advice);
    return ORIEL_MISUSE;
}

oriel_status inferred_streams_check_options(const script *s, oriel_error *err) {
    if (s->options->header.is_stated && s->inferred.count == 0)
        return fail(err, ORIEL_MISUSE,
                    "--header-line is for a stream that is inferred; one that is declared takes "
                    "WITH (file_header_line=%zu)",
                    s->options->header.line);
    for (size_t i = 0; i < s->options->times.count; i++) {
        const char *given = s->options->times.items[i], *equals = strchr(given, '=');
        if (equals ? !find_stream(s, slice_between(given, equals)) : s->inferred.count == 0)
            return fail(err, ORIEL_MISUSE,
                        "--time %s is for no stream that was inferred; one that is declared takes "
                        "WITH (timestamp='column')",
                        given);
    }
    for (size_t i = 0; i < s->inferred.count; i++)
        TRY(check_has_time(s, &s->inferred.streams[i], err));
    return ORIEL_OK;
}
