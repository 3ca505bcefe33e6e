/* declaration.c - Samples a file, and lays its columns out as a statement:
 *
 *     CREATE STREAM rides (
 *       zip  STRING,
 *       meta STRUCT<
 *         sent BIGINT
 *       >
 *     ) WITH (kafka_topic='rides', value_format='JSON', strict_types=true,
 *       timestamp='meta->sent');
 */
#include "cli/infer/declaration.h"

#include <unistd.h>

#include "base/glyphs.h"
#include "base/text.h"
#include "base/wording.h"
#include "cli/cli.h"
#include "cli/infer/log_sample.h"
#include "cli/infer/time_field.h"
#include "format/file_top.h"
#include "sql/quoting.h"

enum { INDENT = 2, WIDEST_ALIGNED = 30, BYTES_PER_MIB = 1 << 20 };

oriel_status named_path_split(const char *argument, arena *a, named_path *out, oriel_error *err) {
    *out = (named_path){.path = argument};
    slice first_part = {argument, strcspn(argument, "/")};
    const char *equals = memchr(first_part.data, '=', first_part.size);
    if (!equals) return ORIEL_OK;
    const char *file_or_directory = arena_text(a, first_part);
    if (!file_or_directory) return fail_nomem(err);
    if (access(file_or_directory, F_OK) == 0) return ORIEL_OK;
    *out = (named_path){arena_text(a, slice_between(argument, equals)), equals + 1};
    if (!out->name) return fail_nomem(err);
    if (*out->name && *out->path) return ORIEL_OK;
    return fail(err, ORIEL_MISUSE, "%s must be a name, then =, then a file", argument);
}

const char *stream_name_of_file(const char *path, arena *a) {
    slice whole = slice_of(path);
    if (slice_starts_with(whole, "/dev/fd/") || slice_starts_with(whole, "/proc/self/fd/") ||
        strcmp(path, "/dev/stdin") == 0)
        return "";
    const char *slash = strrchr(path, '/');
    buffer name = buffer_in(a);
    bool has_gap = false;
    for (const char *c = slash ? slash + 1 : path; *c && *c != '.'; c++) {
        bool is_kept = is_letter(*c) || is_digit(*c) || *c == '_';
        if (is_kept && has_gap && name.size > 0) buffer_append_char(&name, '_');
        if (is_kept) buffer_append_char(&name, *c);
        has_gap = !is_kept;
    }
    const char *text = buffer_text(&name);
    return name.exhausted ? NULL : text;
}

const char *time_path_for(const run_options *options, const char *stream_name) {
    const char *found = NULL;
    for (size_t i = 0; i < options->times.count; i++) {
        const char *given = options->times.items[i], *equals = strchr(given, '=');
        if (!equals)
            found = given;
        else if (text_is(slice_between(given, equals), stream_name))
            return equals + 1;
    }
    return found;
}

static void append_fields(buffer *out, const sampled_field *parent, size_t indent);

static void append_type(buffer *out, const sampled_field *f, size_t indent) {
    buffer_append_text(out, kind_name(f->kind));
    if (!kind_is_nested(f->kind)) return;
    buffer_append_text(out, f->kind == TYPE_MAP ? "<STRING, " : "<");
    if (f->kind == TYPE_STRUCT)
        append_fields(out, f, indent);
    else
        append_type(out, f->fields, indent);
    buffer_append_char(out, '>');
}

/* Each on a line of its own, and then the indent for a closing bracket. */
static void append_fields(buffer *out, const sampled_field *parent, size_t indent) {
    size_t width = 0;
    for (size_t i = 0; i < parent->field_count; i++) {
        size_t columns = columns_of(slice_of(parent->fields[i].spelling));
        if (columns <= WIDEST_ALIGNED) width = MAX(width, columns);
    }
    for (size_t i = 0; i < parent->field_count; i++) {
        const sampled_field *f = &parent->fields[i];
        buffer_append_text(out, i == 0 ? "\n" : ",\n");
        buffer_repeat(out, ' ', indent + INDENT);
        buffer_append_text(out, f->spelling);
        buffer_repeat(out, ' ', 1 + width - MIN(width, columns_of(slice_of(f->spelling))));
        append_type(out, f, indent + INDENT);
    }
    buffer_append_char(out, '\n');
    buffer_repeat(out, ' ', indent);
}

static void append_delimiter(buffer *out, char delimiter) {
    slice text = {&delimiter, 1};
    if (delimiter == '\t') text = slice_of("TAB");
    if (delimiter == ' ') text = slice_of("SPACE");
    buffer_append_text(out, ", value_delimiter=");
    sql_append_quoted(out, text, '\'');
}

static void append_format(buffer *out, const file_dialect *dialect, stated_header header) {
    bool is_csv = dialect->framing == FRAME_CSV;
    buffer_printf(out, ", value_format='%s'", is_csv ? "DELIMITED" : "JSON");
    if (is_csv && dialect->delimiter != ',') append_delimiter(out, dialect->delimiter);
    buffer_append_text(out, ",\n  strict_types=true");
    if (is_csv && header.is_stated) buffer_printf(out, ", file_header_line=%zu", header.line);
    /* The types rest on the mark, which a later file may not show. */
    if (dialect->mark == MARK_COMMA) buffer_append_text(out, ", file_decimal_mark=','");
    if (dialect->mark == MARK_POINT && dialect->delimiter == ';')
        buffer_append_text(out, ", file_decimal_mark='.'");
}

/* All that comes before the format. `columns` is NULL if the format has its own. */
static void begin_statement(buffer *out, const char *name, const sampled_field *columns) {
    char *lower = arena_text(out->arena, slice_of(name));
    if (!lower) return;
    for (char *c = lower; *c; c++) *c = to_lower(*c);
    buffer_append_text(out, "CREATE STREAM ");
    if (sql_name_needs_quotes(name))
        sql_append_name(out, name);
    else
        buffer_append_text(out, lower);
    if (columns) {
        buffer_append_text(out, " (");
        append_fields(out, columns, 0);
        buffer_append_char(out, ')');
    }
    buffer_append_text(out, " WITH (kafka_topic=");
    sql_append_quoted(out, slice_of(lower), '\'');
}

oriel_status declaration_refuse_empty(const char *path, oriel_error *err) {
    return fail(err, ORIEL_BAD_DATA, "%s has no records to infer columns from", input_name(path));
}

static oriel_status refuse_sample(const inference *in, const char *path,
                                  const file_sample *sample) {
    slice name = path_without_compression(path);
    if (is_named_json(name))
        return fail(in->err, ORIEL_BAD_DATA,
                    "%s has no valid JSON object in its sample, so no columns are inferred",
                    in->file_name);
    if (is_named_csv(name)) {
        buffer fields = buffer_in(in->arena);
        append_counted(&fields, sample->dialect.field_count, "field");
        return fail(in->err, ORIEL_BAD_DATA,
                    "%s has no valid record of %s in its sample, so no columns are inferred",
                    in->file_name, buffer_text(&fields));
    }
    return fail(in->err, ORIEL_BAD_DATA,
                "%s does not look like JSON objects, CSV or an access log, so no columns are "
                "inferred. For another log, declare a stream with value_format='REGEX'",
                in->file_name);
}

static oriel_status take_sample(const inference *in, const declaration_request *request,
                                line_reader *reader, file_sample *out, log_kind *log) {
    if (slice_ends_with(path_without_compression(request->path), ".records"))
        return fail(in->err, ORIEL_MISUSE,
                    "%s holds whole records of a topic, so its stream needs a CREATE STREAM",
                    in->file_name);
    size_t size = request->options->sample_mib * BYTES_PER_MIB;
    TRY(file_sample_take(reader, request->path, size, in->header, in->arena, out, in->err));
    TRY(log_kind_of(reader, request->path, out, log, in->err));
    bool is_unreadable = out->record_count == 0 && out->unreadable_count > 0;
    if (*log == LOG_OF_ACCESS || (*log == LOG_NONE && !is_unreadable)) return ORIEL_OK;
    return refuse_sample(in, request->path, out);
}

static oriel_status declare_access_log(const inference *in, const declaration_request *request,
                                       buffer *sql) {
    if (request->options->time_format ||
        (request->time_path && !text_is(slice_of(request->time_path), "ts")))
        return fail(in->err, ORIEL_MISUSE,
                    "%s is an access log, whose time is always its column ts; leave out --time",
                    in->file_name);
    begin_statement(sql, request->name, NULL);
    buffer_append_text(sql, ", value_format='COMBINED_LOG');\n");
    return ORIEL_OK;
}

static oriel_status declare_fields(const inference *in, const declaration_request *request,
                                   file_sample *sample, buffer *sql, declaration *out) {
    sampled_field columns;
    TRY(fields_of_sample(in, sample, &columns));
    buffer time_properties = buffer_in(in->arena);
    if (request->time_path) {
        TRY(time_field_declare(in, &columns, request->time_path, request->options->time_format,
                               &time_properties));
    } else {
        const char *advice = time_field_advice(in, &columns);
        out->time_advice = advice ? arena_text(sql->arena, slice_of(advice)) : NULL;
    }
    begin_statement(sql, request->name, &columns);
    append_format(sql, &sample->dialect, in->header);
    buffer_append(sql, buffer_slice(&time_properties));
    buffer_append_text(sql, ");\n");
    out->record_count = sample->record_count;
    return ORIEL_OK;
}

/* All but the result lives in the inference's arena, since a sample can be large. */
static oriel_status infer(const inference *in, const declaration_request *request,
                          line_reader *reader, arena *a, declaration *out) {
    file_sample sample;
    log_kind log;
    buffer sql = buffer_in(a);
    TRY(take_sample(in, request, reader, &sample, &log));
    if (log == LOG_OF_ACCESS)
        TRY(declare_access_log(in, request, &sql));
    else if (sample.record_count > 0 || sample.names)
        TRY(declare_fields(in, request, &sample, &sql, out));
    if (sql.size > 0) out->sql = buffer_text(&sql);
    TRY(arena_check(in->arena, in->err));
    return arena_check(a, in->err);
}

oriel_status declaration_infer(const declaration_request *request, line_reader *reader, arena *a,
                               declaration *out, oriel_error *err) {
    arena scratch = {0};
    *out = (declaration){0};
    inference in = {&scratch, input_name(request->path), request->options->header, err};
    oriel_status status = infer(&in, request, reader, a, out);
    arena_release(&scratch);
    return status;
}
