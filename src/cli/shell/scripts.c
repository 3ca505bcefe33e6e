/* scripts.c - Gives each statement to whoever does it: /query, /ksql or the shell itself. */
#include "cli/shell/scripts.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include "base/text.h"
#include "base/utf8.h"
#include "cli/shell/entities.h"
#include "cli/shell/queries.h"
#include "cli/shell/splitter.h"
#include "sql/lexer.h"

enum { SCRIPT_MAX_DEPTH = 16, READ_BYTES = 64 << 10 };

static const char help[] =
    "A statement ends with a semicolon. To try:\n"
    "\n"
    "  CREATE STREAM views (page STRING, ms INT)\n"
    "    WITH (kafka_topic='views', value_format='JSON', partitions=1);\n"
    "  INSERT INTO views VALUES ('/home', 120);\n"
    "  SELECT page, WINDOWSTART, COUNT(*) AS views FROM views\n"
    "    WINDOW TUMBLING (SIZE 1 MINUTE) GROUP BY page EMIT CHANGES;\n"
    "\n"
    "  SHOW STREAMS;                 Or TABLES, QUERIES, TOPICS, FUNCTIONS, PROPERTIES\n"
    "  DESCRIBE name [EXTENDED];     Its columns; its queries and their errors\n"
    "  EXPLAIN query;                The plan of a statement, or of a query by its id\n"
    "  PRINT topic FROM BEGINNING;   The records as they are\n"
    "  SET 'name' = 'value';         For all later statements; so is DEFINE\n"
    "  RUN SCRIPT 'file.sql';        Reads the file on this machine\n"
    "\n"
    "  Tab completes. Up recalls, and Ctrl-R searches. Ctrl-C ends a query or clears\n"
    "  the line. Ctrl-D, exit and quit leave.\n";

/* A failure that has been printed leaves no message. */
static oriel_status as_printed(oriel_status status, oriel_error *err) {
    err->message[0] = '\0';
    return status;
}

/* For a statement to which the server has nothing to say. A script needs no such reassurance. */
static void confirm(const turn *t, const char *text) {
    if (!t->file_name && text) screen_remark(STYLE_PLAIN, slice_of(text));
}

static const char *find_variable(const void *variables, const char *name) {
    return named_texts_find(variables, name);
}

static oriel_status parse_here(const turn *t, statement **out, oriel_error *err) {
    sql_script script = sql_script_of(t->text.rest);
    sql_names names = {.find_variable = find_variable, .context = &t->shell->variables};
    return sql_parse_next(&script, &names, t->arena, out, err);
}

/* A bad value would spoil every later request, so the server must take the statement too. */
static oriel_status check_property(const turn *t, const statement *set, oriel_error *err) {
    buffer path = buffer_in(t->arena);
    buffer_append_text(&path, "/is_valid_property/");
    for (const char *c = set->name.text; *c; c++) {
        bool is_plain = is_letter(*c) || is_digit(*c) || strchr("._-", *c);
        buffer_printf(&path, is_plain ? "%c" : "%%%02X", (unsigned char)*c);
    }
    const char *route = buffer_text(&path);
    TRY(buffer_check(&path, err));
    const json *reply;
    oriel_status status = rest_fetch(t->shell->client, route, NULL, t->arena, &reply, err);
    TRY(error_place(status, err, set->name.pos));
    return shell_send(t->shell, t->text.rest, t->arena, &reply, err);
}

static oriel_status run_assignment(turn *t, oriel_error *err) {
    shell *sh = t->shell;
    statement *s;
    TRY(parse_here(t, &s, err));
    bool is_property = s->kind == STATEMENT_SET;
    named_texts *list = is_property ? &sh->properties : &sh->variables;
    if (is_property && s->text) TRY(check_property(t, s, err));
    const char *outcome = is_property ? "set" : "defined";
    const char *verb = named_texts_find(list, s->name.text) ? "is no longer" : "was not";
    TRY(named_texts_put(list, &sh->arena, s->name.text, s->text, err));
    confirm(t, arena_printf(t->arena, "%s %s %s.", s->name.text, s->text ? "is" : verb, outcome));
    return ORIEL_OK;
}

static oriel_status run_file(shell *sh, const char *path, oriel_error *err);

static oriel_status run_script(turn *t, oriel_error *err) {
    statement *s;
    TRY(parse_here(t, &s, err));
    if (t->shell->script_depth == SCRIPT_MAX_DEPTH)
        return fail(err, ORIEL_INVALID_SQL,
                    "RUN SCRIPT is nested more than %d deep; does %s run itself?", SCRIPT_MAX_DEPTH,
                    s->text);
    t->shell->script_depth++;
    oriel_status status = run_file(t->shell, s->text, err);
    t->shell->script_depth--;
    if (status == ORIEL_OK) confirm(t, arena_printf(t->arena, "Ran %s.", s->text));
    return status;
}

static oriel_status run_on_server(turn *t, oriel_error *err) {
    const json *entities;
    TRY(shell_send(t->shell, t->text.rest, t->arena, &entities, err));
    bool is_insert = token_is(lexer_next(&(lexer){.rest = t->text.rest}), "INSERT");
    if (!entities) confirm(t, is_insert ? "Inserted 1 row." : "Done.");
    for (const json *entity = entities; entity; entity = entity->next)
        TRY(show_entity(t, entity, err));
    return ORIEL_OK;
}

static oriel_status run_word(turn *t, shell_word word, oriel_error *err) {
    t->shell->has_exited = word == WORD_EXIT;
    buffer text = buffer_in(t->arena);
    if (word == WORD_HELP) buffer_append_text(&text, help);
    return screen_write(&t->shell->screen, &text, err);
}

/* JSON could not carry anything else. */
static oriel_status check_encoding(slice sql, oriel_error *err) {
    uint32_t code_point;
    for (size_t at = 0, size; at < sql.size; at += size) {
        size = utf8_decode(slice_skip(sql, at), &code_point);
        if (size == 0)
            return fail_sql(err, pos_after((sql_pos){1, 1}, (slice){sql.data, at}),
                            "this is not valid UTF-8; save the text as UTF-8");
    }
    return ORIEL_OK;
}

static oriel_status dispatch(turn *t, oriel_error *err) {
    static const struct {
        const char *keyword;
        oriel_status (*run)(turn *t, oriel_error *err);
    } runners[] = {
        {"SELECT", run_select},    {"PRINT", run_print},       {"SET", run_assignment},
        {"UNSET", run_assignment}, {"DEFINE", run_assignment}, {"UNDEFINE", run_assignment},
        {"RUN", run_script},
    };
    if (signal_watch_asks_to_stop(&t->shell->signals)) {
        error_set(err, (sql_pos){1, 1}, "interrupted before this statement");
        return ORIEL_FAILED;
    }
    shell_word word = shell_word_of(t->text.rest);
    if (word != WORD_NONE) return run_word(t, word, err);
    TRY(check_encoding(t->text.rest, err));
    token first = lexer_next(&(lexer){.rest = t->text.rest});
    for (size_t i = 0; i < LENGTH(runners); i++)
        if (token_is(first, runners[i].keyword)) return runners[i].run(t, err);
    return run_on_server(t, err);
}

/* ksqlDB insists on the semicolon that the last statement of a script may lack. */
static oriel_status add_semicolon(turn *t, oriel_error *err) {
    sql_script unused;
    if (split_statement(&(sql_script){t->text.rest, t->text.pos}, &unused)) return ORIEL_OK;
    buffer sql = buffer_in(t->arena);
    buffer_append(&sql, text_trim(t->text.rest));
    buffer_append_text(&sql, open_enclosure(buffer_slice(&sql)).size ? "\n;" : ";");
    t->text.rest = buffer_slice(&sql);
    return buffer_check(&sql, err);
}

static oriel_status run_statement(shell *sh, const char *name, sql_script text,
                                  sql_script surroundings) {
    arena scratch = {0};
    turn t = {sh, &scratch, name, text, surroundings};
    oriel_error err;
    oriel_status status = add_semicolon(&t, &err);
    if (status == ORIEL_OK) status = dispatch(&t, &err);
    if (status != ORIEL_OK && err.message[0]) turn_diagnose(&t, SEVERITY_ERROR, &err);
    own_server_print_warnings(sh->own_server);
    arena_release(&scratch);
    return status;
}

static oriel_status run_statements(shell *sh, const char *name, sql_script *script, bool is_whole) {
    sql_script all = *script, next;
    while (!sh->has_exited && (is_whole ? split_final_statement : split_statement)(script, &next))
        TRY(run_statement(sh, name, next, all));
    return ORIEL_OK;
}

oriel_status shell_run_text(shell *sh, const char *name, slice text) {
    sql_script script = sql_script_of(text);
    oriel_status status = run_statements(sh, name, &script, true);
    if (status != ORIEL_OK && !name && split_final_statement(&script, &(sql_script){0}))
        screen_remark(STYLE_DIM, slice_of("The statements after it did not run."));
    return status;
}

static oriel_status read_more(shell *sh, int fd, const char *name, buffer *text, bool *is_at_end,
                              oriel_error *err) {
    /* A stop that has skipped no statement is no failure, so what is at hand is read regardless. */
    if (!signal_watch_wait(&sh->signals, fd, POLLIN, 0))
        TRY(signal_watch_await_input(&sh->signals, fd, err));
    char *room = buffer_reserve(text, READ_BYTES);
    if (!room) return fail_nomem(err);
    ssize_t size = read(fd, room, READ_BYTES);
    if (size < 0) return fail(err, ORIEL_IO, "cannot read %s: %s", name, strerror(errno));
    text->size += (size_t)size;
    *is_at_end = size == 0;
    return ORIEL_OK;
}

/* `text` holds only what has not run yet. */
static oriel_status run_as_read(shell *sh, int fd, const char *name, buffer *text,
                                oriel_error *err) {
    sql_script script = {.pos = {1, 1}};
    for (bool is_at_end = false; !is_at_end && !sh->has_exited;) {
        if (text->size > SQL_MAX_STATEMENT_BYTES)
            return fail(err, ORIEL_INVALID_SQL, "%s has no semicolon in the %d bytes after line %d",
                        name, SQL_MAX_STATEMENT_BYTES, script.pos.line);
        TRY(read_more(sh, fd, name, text, &is_at_end, err));
        if (script.pos.line == 1 && script.pos.column == 1) utf8_drop_byte_order_mark(text);
        script.rest = buffer_slice(text);
        TRY(as_printed(run_statements(sh, name, &script, is_at_end), err));
        memmove(text->data, script.rest.data, script.rest.size);
        text->size = script.rest.size;
    }
    return ORIEL_OK;
}

static oriel_status run_file(shell *sh, const char *path, oriel_error *err) {
    bool is_standard_input = is_standard_stream(path);
    /* Without O_NONBLOCK, opening a named pipe would wait where Ctrl-C cannot reach. */
    int fd = is_standard_input ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0) return fail(err, ORIEL_IO, "cannot open %s: %s", path, strerror(errno));
    buffer text = {0};
    oriel_status status =
        run_as_read(sh, fd, is_standard_input ? "standard input" : path, &text, err);
    buffer_release(&text);
    if (!is_standard_input) close(fd);
    return status;
}

oriel_status shell_run_file(shell *sh, const char *path) {
    oriel_error err;
    oriel_status status = run_file(sh, path, &err);
    if (status != ORIEL_OK && err.message[0]) report_status(status, NULL, &err);
    return status;
}
