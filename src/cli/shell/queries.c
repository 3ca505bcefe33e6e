/* queries.c - Reads the reply of /query: a JSON array with one element on each line.
 *
 *     [{"header":{"schema":"`ROOM` STRING, `C` DOUBLE","keyColumns":[0]}},
 *     {"row":{"columns":["attic",31.5]}},
 *     {"row":{"columns":["attic",null],"tombstone":true}},
 *     {"finalMessage":"Limit Reached"}]
 *
 * Only Oriel's server gives `keyColumns`, for a table whose whole key is selected, and `mayDelete`.
 */
#include "cli/shell/queries.h"

#include <unistd.h>

#include "base/number.h"
#include "base/text.h"
#include "base/wording.h"
#include "cli/shell/live_table.h"
#include "io/clock.h"
#include "plan/settings.h"
#include "sql/lexer.h"

enum { FRAME_MS = 50, IDLE_MS = 500, HINT_AFTER_MS = 1500 };

static const char start_hint[] = "Only new records count. To read from the start, first\n"
                                 "SET 'auto.offset.reset' = 'earliest';\n";

typedef struct query_reply {
    turn *turn;
    bool is_push;
    result_shape shape; /* No columns until the header has come. */
    bool has_key;
    live_table *live;    /* Rows go here if it is set, */
    row_printer printer; /* and else here. */
    uint64_t row_count;
    int64_t start_ms, shown_ms;
    bool is_stale; /* Whether rows have come that are not shown yet. */
    arena scratch;
} query_reply;

static bool is_push_query(slice sql) {
    lexer l = {.rest = sql};
    for (token before = {0}, t; l.rest.size > 0; before = t) {
        size_t size = l.rest.size;
        t = lexer_next(&l);
        if (token_is(before, "EMIT") && (token_is(t, "CHANGES") || token_is(t, "FINAL")))
            return true;
        if (l.rest.size == size) break;
    }
    return false;
}

/* A schema is written as the columns of a CREATE are, but that a backquote inside a name is not
 * doubled. The one that ends a name has a space after it. */
static void append_as_create(buffer *out, slice text) {
    buffer_append_text(out, "CREATE STREAM s (");
    for (bool is_in_name = false; text.size > 0; text = slice_skip(text, 1)) {
        bool is_quote = text.data[0] == '`';
        bool is_part = is_quote && is_in_name && !slice_starts_with(text, "` ");
        if (is_quote && !is_part) is_in_name = !is_in_name;
        buffer_repeat(out, text.data[0], is_part ? 2 : 1);
    }
    buffer_append_char(out, ')');
}

static oriel_status parse_schema(slice text, arena *a, column_def **columns, size_t *count,
                                 oriel_error *err) {
    buffer sql = buffer_in(a);
    append_as_create(&sql, text);
    TRY(buffer_check(&sql, err));
    sql_script script = sql_script_of(buffer_slice(&sql));
    statement *create;
    if (sql_parse_next(&script, NULL, a, &create, err) != ORIEL_OK) {
        error_prefix(err, "cannot read the columns of the result");
        return error_place(ORIEL_FAILED, err, NO_POS);
    }
    *count = create->column_count;
    TRY(ALLOCATE(a, *columns, *count, err));
    for (size_t i = 0; i < *count; i++)
        (*columns)[i] =
            (column_def){.name = create->columns[i].def.name, .type = create->columns[i].def.type};
    return ORIEL_OK;
}

static oriel_status take_header(query_reply *r, const json *header, oriel_error *err) {
    column_def *columns = NULL;
    size_t count = 0;
    TRY(parse_schema(reply_text(header, "schema"), r->turn->arena, &columns, &count, err));
    for (const json *key = reply_items(header, "keyColumns"); key; key = key->next) {
        int64_t index;
        if (!parse_int64(key->source, &index) || (uint64_t)index >= count) continue;
        columns[index].role = COLUMN_KEY;
        r->has_key = true;
    }
    turn_warn(r->turn, header);

    screen *s = &r->turn->shell->screen;
    bool is_table = s->style.format == OUTPUT_TABLE;
    r->shape = (result_shape){columns, count, .may_delete = false};
    r->is_stale = true;
    if (r->is_push && is_table && is_smart_terminal(STDOUT_FILENO))
        return live_table_new(s, r->shape, &r->live, err);
    r->shape.may_delete = r->is_push && reply_is_true(header, "mayDelete");
    return row_printer_open(&r->printer, r->shape, screen_style(s), err);
}

static oriel_status take_row(query_reply *r, const json *row, oriel_error *err) {
    const json *cells = json_given(row, "columns");
    if (!r->shape.columns || !cells || cells->count != r->shape.column_count)
        return fail(err, ORIEL_BAD_DATA, "the server sent a row that does not fit its header");
    bool is_deleted = reply_is_true(row, "tombstone");
    r->row_count++;
    r->is_stale = true;
    if (r->live) return live_table_add(r->live, cells, is_deleted, err);
    return row_printer_add_json(&r->printer, cells, is_deleted, err);
}

static oriel_status take_line(query_reply *r, slice line, oriel_error *err) {
    line = text_trim(line);
    if (slice_starts_with(line, "[")) line = slice_skip(line, 1);
    if (line.size == 0 || slice_starts_with(line, "]")) return ORIEL_OK;
    arena_reset(&r->scratch);
    const json *element;
    oriel_status status = json_parse_first(&r->scratch, line, &element, err);
    if (status != ORIEL_OK) {
        error_prefix(err, "cannot read the server's reply");
        return error_place(status, err, NO_POS);
    }
    const json *header = json_given(element, "header"), *row = json_given(element, "row");
    if (header && !r->shape.columns) return take_header(r, header, err);
    if (row) return take_row(r, row, err);
    const json *error = json_given(element, "errorMessage");
    if (!error) return ORIEL_OK;
    reply_take_error(error, err);
    return ORIEL_FAILED;
}

static void append_row_count(const query_reply *r, buffer *out) {
    append_counted(out, r->row_count, r->live && r->has_key ? "change" : "row");
}

static bool needs_start_hint(const query_reply *r) {
    const shell *sh = r->turn->shell;
    return r->row_count == 0 && monotonic_ms() - r->start_ms >= HINT_AFTER_MS && !sh->own_server &&
           !named_texts_find(&sh->properties, SETTING_OFFSET_RESET);
}

static oriel_status draw(query_reply *r, oriel_error *err) {
    if (monotonic_ms() - r->shown_ms < FRAME_MS) return ORIEL_OK;
    arena_reset(&r->scratch);
    buffer status = buffer_in(&r->scratch);
    if (needs_start_hint(r)) buffer_append_text(&status, start_hint);
    append_row_count(r, &status);
    buffer_append_text(&status, " so far. Ctrl-C ends the query.");
    TRY(live_table_draw(r->live, buffer_text(&status), err));
    r->shown_ms = monotonic_ms();
    r->is_stale = false;
    return ORIEL_OK;
}

static oriel_status show_progress(query_reply *r, oriel_error *err) {
    if (r->live) return draw(r, err);
    r->is_stale = false;
    if (r->is_push && r->row_count > 0) TRY(row_printer_flush(&r->printer, err));
    return screen_write(&r->turn->shell->screen, &r->printer.text, err);
}

static oriel_status send_query(const turn *t, oriel_error *err) {
    const char *body;
    TRY(shell_request_body(t->shell, t->text.rest, true, t->arena, &body, err));
    return rest_send(t->shell->client, "/query", body, err);
}

static bool is_wanted(const shell *sh) {
    return !signal_watch_asks_to_stop(&sh->signals) && !sh->screen.is_abandoned;
}

static oriel_status read_rows(query_reply *r, oriel_error *err) {
    shell *sh = r->turn->shell;
    TRY(send_query(r->turn, err));
    while (is_wanted(sh)) {
        slice line;
        while (rest_take_line(sh->client, &line)) TRY(take_line(r, line, err));
        if (rest_is_at_end(sh->client)) return ORIEL_OK;
        TRY(show_progress(r, err));
        if (is_wanted(sh)) TRY(rest_wait(sh->client, r->is_stale ? FRAME_MS : IDLE_MS, err));
    }
    return r->is_push ? ORIEL_OK : signal_watch_check(&sh->signals, err);
}

static oriel_status finish_rows(query_reply *r, oriel_error *err) {
    if (r->live) return live_table_finish(r->live, err);
    if (!r->printer.writer) return ORIEL_OK;
    TRY(row_printer_finish(&r->printer, err));
    return screen_write(&r->turn->shell->screen, &r->printer.text, err);
}

oriel_status run_select(turn *t, oriel_error *err) {
    query_reply r = {.turn = t, .is_push = is_push_query(t->text.rest), .start_ms = monotonic_ms()};
    oriel_status status = read_rows(&r, err);
    rest_hang_up(t->shell->client);
    oriel_error second_failure;
    oriel_status ending = finish_rows(&r, status == ORIEL_OK ? err : &second_failure);
    if (status == ORIEL_OK) status = ending;
    if (status == ORIEL_OK && t->shell->is_interactive) {
        buffer summary = buffer_in(t->arena);
        append_row_count(&r, &summary);
        screen_remark(STYLE_DIM, buffer_slice(&summary));
    }
    live_table_free(r.live);
    row_printer_close(&r.printer);
    arena_release(&r.scratch);
    return status;
}

static oriel_status print_lines(const turn *t, oriel_error *err) {
    shell *sh = t->shell;
    TRY(send_query(t, err));
    buffer out = buffer_in(t->arena);
    while (is_wanted(sh)) {
        slice line;
        while (rest_take_line(sh->client, &line)) append_printable_lines(&out, 0, line);
        TRY(screen_write(&sh->screen, &out, err));
        if (rest_is_at_end(sh->client)) break;
        if (is_wanted(sh)) TRY(rest_wait(sh->client, IDLE_MS, err));
    }
    return ORIEL_OK;
}

oriel_status run_print(turn *t, oriel_error *err) {
    muted_terminal terminal = {0};
    if (t->shell->is_interactive) terminal = terminal_mute(STDIN_FILENO);
    oriel_status status = print_lines(t, err);
    rest_hang_up(t->shell->client);
    terminal_unmute(&terminal);
    return status;
}
