/* table_search.c - A scan of a windowed table only finds keys. Each is then looked up like one that
 * was asked for, so that there is one way to stop and go on among the many windows of a key. */
#include "server/service/table_search.h"

enum { WINDOWS_AT_ONCE = 256 };

static oriel_status ask_view(runner *view, const row_search *wanted, row_sink sink,
                             oriel_error *err) {
    view->rows = sink;
    oriel_status status = query_look_up(view->query, wanted, err);
    view->rows = (row_sink){0};
    return status;
}

static oriel_status keep_keys(void *context, const batch *found, oriel_error *err) {
    table_search *s = context;
    arena *a = &s->found_keys;
    FOR_EACH_ROW (found, row) {
        value *key;
        TRY(ALLOCATE(a, key, schema_count_role(s->table, COLUMN_KEY), err));
        TRY(APPEND(a, s->scope.keys, s->scope.key_count, key, err));
        for (size_t i = 0; i < s->table->column_count; i++)
            if (s->table->columns[i].role == COLUMN_KEY)
                *key++ = value_copy(a, found->columns[i][row]);
    }
    return arena_check(a, err);
}

/* The view's rows lack only ROWTIME. */
static oriel_status give_rows(void *context, const batch *found, oriel_error *err) {
    table_search *s = context;
    size_t width = schema_width(s->table);
    batch rows = *found;
    value *times;
    arena_reset(&s->scratch);
    TRY(ALLOCATE(&s->scratch, rows.columns, width, err));
    TRY(ALLOCATE(&s->scratch, times, rows.size, err));
    memcpy(rows.columns, found->columns, width * sizeof(value *));
    rows.columns[schema_pseudo(s->table, PSEUDO_ROWTIME)] = times;
    const value *starts = rows.columns[schema_pseudo(s->table, PSEUDO_WINDOWSTART)];
    FOR_EACH_ROW (&rows, row) {
        times[row] = value_bigint(rows.times_ms[row]);
        if (s->table->window != WINDOW_NONE) s->last_start_ms = starts[row].integer;
    }
    s->given_count += rows.row_count;
    return s->sink.write(s->sink.context, &rows, err);
}

static oriel_status scan_further(table_search *s, runner *view, oriel_error *err) {
    arena_reset(&s->found_keys);
    s->scope.keys = NULL;
    s->scope.key_count = s->next_key = 0;
    row_search wanted = {.from_ms = s->scope.from_ms,
                         .to_ms = s->scope.to_ms,
                         .most_windows = 1,
                         .cursor = &s->cursor};
    row_sink sink = {s->table->window == WINDOW_NONE ? give_rows : keep_keys, s};
    TRY(ask_view(view, &wanted, sink, err));
    s->scope.is_scan = s->cursor != 0;
    return ORIEL_OK;
}

static bool has_more_windows(const table_search *s) {
    return s->given_count == WINDOWS_AT_ONCE && s->last_start_ms < s->scope.to_ms;
}

oriel_status table_search_step(table_search *s, runner *view, oriel_error *err) {
    if (s->next_key == s->scope.key_count) return scan_further(s, view, err);
    row_search wanted = {.key = s->scope.keys[s->next_key],
                         .from_ms = has_more_windows(s) ? s->last_start_ms + 1 : s->scope.from_ms,
                         .to_ms = s->scope.to_ms,
                         .most_windows = WINDOWS_AT_ONCE};
    s->given_count = 0;
    TRY(ask_view(view, &wanted, (row_sink){give_rows, s}, err));
    if (!has_more_windows(s)) s->next_key++;
    return ORIEL_OK;
}

bool table_search_is_done(const table_search *s) {
    return s->next_key == s->scope.key_count && !s->scope.is_scan;
}

void table_search_release(table_search *s) {
    arena_release(&s->found_keys);
    arena_release(&s->scratch);
}
