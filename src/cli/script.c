/* script.c - Hands statements to the engine one by one, and does those that need files itself. */
#include "cli/script.h"

#include "base/glyphs.h"
#include "cli/output.h"

enum { SCRIPT_MAX_DEPTH = 16 };

const sql_file *script_locate(const script *s, sql_pos *at) {
    for (size_t i = s->text_count; i-- > 0;) {
        if (at->line < s->texts[i].first_line) continue;
        at->line -= s->texts[i].first_line - 1;
        return &s->texts[i].file;
    }
    return NULL;
}

void script_diagnose(const script *s, severity level, sql_pos at, const char *message) {
    const sql_file *file = script_locate(s, &at);
    print_diagnostic(level, file, at, message);
}

bool script_inserts_into(const script *s, const char *topic) {
    for (size_t i = 0; i < s->inserted_count; i++)
        if (strcmp(s->inserted[i]->topic, topic) == 0) return true;
    return false;
}

bool script_has_query_into(const script *s, const char *topic) {
    for (size_t i = 0; i < s->query_count; i++) {
        const source_def *sink = query_describe(s->queries[i].query).sink;
        for (; sink; sink = sink->late)
            if (strcmp(sink->topic, topic) == 0) return true;
    }
    return false;
}

static oriel_status note_read(script *s, const query *reader, ast_name name, oriel_error *err) {
    script_read read = {reader, catalog_find_source(engine_catalog(s->engine), name.text),
                        name.pos};
    return read.source ? APPEND(s->arena, s->reads, s->read_count, read, err) : ORIEL_OK;
}

static oriel_status note_query(script *s, query *started, const statement *starter,
                               oriel_error *err) {
    const ast_query *syntax = starter->query;
    script_query entry = {started, syntax, starter->pos};
    TRY(APPEND(s->arena, s->queries, s->query_count, entry, err));
    TRY(note_read(s, started, syntax->from.name, err));
    for (size_t i = 0; i < syntax->join_count; i++)
        TRY(note_read(s, started, syntax->joins[i].source.name, err));
    return ORIEL_OK;
}

static oriel_status note_insert(script *s, const statement *insert, oriel_error *err) {
    const source_def *target = catalog_find_source(engine_catalog(s->engine), insert->name.text);
    TRY(APPEND(s->arena, s->inserts, s->insert_count, insert->pos, err));
    if (!target || script_inserts_into(s, target->topic)) return ORIEL_OK;
    return APPEND(s->arena, s->inserted, s->inserted_count, target, err);
}

static oriel_status print_report(script *s, const report *answer, oriel_error *err) {
    if (s->options->command != COMMAND_RUN) return ORIEL_OK; /* Its own answer must stand alone. */
    s->has_reported = true;
    row_writer_options style = output_style("-", s->options);
    if (style.format == OUTPUT_RECORDS) style.format = OUTPUT_JSON; /* A report is in no topic. */
    buffer text = buffer_in(s->arena);
    buffer_append_text(&text, answer->text ? answer->text : "");
    escape_controls_from(&text, 0);
    TRY(buffer_check(&text, err));
    output out;
    TRY(output_init(&out, "-", answer->format, &style, NULL, err));
    oriel_status status = answer->format ? output_write(&out, &answer->rows, err) : ORIEL_OK;
    if (status == ORIEL_OK) return output_close(&out, buffer_text(&text), err);
    output_abort(&out);
    return status;
}

static oriel_status execute_file(script *s, const char *path, int depth, oriel_error *err);

static oriel_status execute_statement(script *s, const statement *next, int depth,
                                      oriel_error *err) {
    if (next->kind == STATEMENT_RUN_SCRIPT)
        return error_locate(execute_file(s, next->text, depth + 1, err), err, next->pos);
    if (next->kind == STATEMENT_DROP && next->deletes_topic && s->is_on_broker)
        return fail_sql(
            err, next->pos,
            "a script runs again at every start, so it cannot delete a topic; leave out "
            "DELETE TOPIC, and use Kafka's own tools");
    outcome result = {0};
    TRY(inferred_streams_provide(s, next, err));
    oriel_status status = engine_execute(s->engine, next, &result, err);
    if (status == ORIEL_INVALID_SQL) inferred_streams_explain(s, next, err);
    TRY(status);
    s->has_declared |= next->kind == STATEMENT_CREATE;
    if (result.started) TRY(note_query(s, result.started, next, err));
    if (next->kind == STATEMENT_INSERT_VALUES) TRY(note_insert(s, next, err));
    if (result.report.format || result.report.text) TRY(print_report(s, &result.report, err));
    return ORIEL_OK;
}

static oriel_status add_text(script *s, script_text *text, oriel_error *err) {
    slice sql = text->file.text;
    size_t line_count = 1;
    for (size_t i = 0; i < sql.size; i++) line_count += sql.data[i] == '\n';
    if (line_count >= (size_t)(INT32_MAX - s->line_count))
        return fail(err, ORIEL_INVALID_SQL, "%s has too many lines", text->file.name);
    text->first_line = s->line_count + 1;
    s->line_count += (int32_t)line_count;
    return APPEND(s->arena, s->texts, s->text_count, *text, err);
}

oriel_status script_declare(script *s, sql_file file, oriel_error *err) {
    script_text text = {.file = file};
    TRY(add_text(s, &text, err));
    sql_script rest = {file.text, {text.first_line, 1}};
    statement *create;
    TRY(sql_parse_next(&rest, NULL, s->arena, &create, err));
    return engine_execute(s->engine, create, &(outcome){0}, err);
}

static oriel_status execute_text(script *s, script_text text, int depth, oriel_error *err) {
    TRY(add_text(s, &text, err));
    sql_script rest = {text.file.text, {text.first_line, 1}};
    for (;;) {
        const statement *next;
        TRY(engine_parse(s->engine, &rest, &next, err));
        if (!next) return ORIEL_OK;
        TRY(execute_statement(s, next, depth, err));
    }
}

static oriel_status execute_file(script *s, const char *path, int depth, oriel_error *err) {
    if (depth > SCRIPT_MAX_DEPTH)
        return fail(err, ORIEL_INVALID_SQL,
                    "RUN SCRIPT is nested more than %d deep; does %s run itself?", SCRIPT_MAX_DEPTH,
                    path);
    buffer sql = buffer_in(s->arena);
    TRY(read_whole_file(path, &sql, err));
    sql_file file = {input_name(path), buffer_slice(&sql)};
    return execute_text(s, (script_text){.file = file, .path = path}, depth, err);
}

oriel_status script_execute(script *s, oriel_error *err) {
    if (s->options->script_path) return execute_file(s, s->options->script_path, 0, err);
    const text_list *sql = &s->options->sql;
    for (size_t i = 0; i < sql->count; i++) {
        const char *name = sql->count == 1 ? "-e" : arena_printf(s->arena, "-e#%zu", i + 1);
        if (!name) return fail_nomem(err);
        TRY(execute_text(s, (script_text){.file = {name, slice_of(sql->items[i])}}, 0, err));
    }
    return ORIEL_OK;
}
