/* listing.c - Picks cells from JSON, and spells the shapes that several entities share. */
#include "cli/shell/listing.h"

#include "base/text.h"
#include "cli/shell/row_printer.h"
#include "format/coerce.h"

void append_member(buffer *out, const json *member) {
    if (!member || member->kind == JSON_NULL) return;
    if (member->kind != JSON_ARRAY) {
        buffer_append(out, member->text);
        return;
    }
    for (const json *item = member->first; item; item = item->next) {
        append_member(out, item);
        if (item->next) buffer_append_text(out, ", ");
    }
}

void append_schema(buffer *out, const json *type) {
    slice kind = reply_text(type, "type");
    const json *parameters = json_given(type, "parameters");
    const json *item = json_given(type, "memberSchema");
    buffer_append(out, kind);
    if (text_is(kind, "DECIMAL") && parameters)
        buffer_printf(out, "(%.*s, %.*s)", SLICE_ARGS(reply_text(parameters, "precision")),
                      SLICE_ARGS(reply_text(parameters, "scale")));
    if (!item && !text_is(kind, "STRUCT")) return;
    /* The API does not give the type of a map's keys. */
    buffer_append_text(out, text_is(kind, "MAP") ? "<STRING, " : "<");
    if (item) append_schema(out, item);
    for (const json *member = reply_items(type, "fields"); member; member = member->next) {
        buffer_printf(out, "%.*s ", SLICE_ARGS(reply_text(member, "name")));
        append_schema(out, json_given(member, "schema"));
        if (member->next) buffer_append_text(out, ", ");
    }
    buffer_append_char(out, '>');
}

void append_query_state(buffer *out, const json *query) {
    const json *first = reply_items(query, "statusCount");
    if (!first || !first->next) {
        buffer_append(out, first ? first->name : reply_text(query, "state"));
        return;
    }
    for (const json *state = first; state; state = state->next)
        buffer_printf(out, "%.*s:%.*s%s", SLICE_ARGS(state->name), SLICE_ARGS(state->text),
                      state->next ? ", " : "");
}

static value cell_of(const listing_column *column, const json *item, output_format format,
                     arena *a) {
    buffer text = buffer_in(a);
    const json *member = column->member ? json_given(item, column->member) : item;
    (column->append ? column->append : append_member)(&text, member);
    if (text.size == 0) return format == OUTPUT_TABLE ? value_string(slice_of("")) : VALUE_NULL;
    value cell = coerce_text((coercion){.arena = a}, buffer_slice(&text), type_of(column->kind));
    return value_is_error(cell) ? value_string(buffer_slice(&text)) : cell;
}

static oriel_status print_items(const turn *t, const listing *l, const json *first_item,
                                row_printer *printer, oriel_error *err) {
    for (const json *item = first_item; item; item = item->next) {
        value cells[LISTING_MOST_COLUMNS];
        for (size_t i = 0; l->columns[i].title; i++)
            cells[i] = cell_of(&l->columns[i], item, printer->style.format, t->arena);
        TRY(arena_check(t->arena, err));
        TRY(row_printer_add(printer, cells, false, err));
    }
    return row_printer_finish(printer, err);
}

oriel_status append_listing(const turn *t, const listing *l, const json *first_item,
                            output_format format, buffer *out, oriel_error *err) {
    column_def columns[LISTING_MOST_COLUMNS];
    size_t count = 0;
    for (; l->columns[count].title; count++)
        columns[count] =
            (column_def){.name = l->columns[count].title, .type = type_of(l->columns[count].kind)};
    row_writer_options style = screen_style(&t->shell->screen);
    style.format = format;
    row_printer printer;
    oriel_status status = row_printer_open(
        &printer, (result_shape){.columns = columns, .column_count = count}, style, err);
    if (status == ORIEL_OK) status = print_items(t, l, first_item, &printer, err);
    buffer_append(out, buffer_slice(&printer.text));
    row_printer_close(&printer);
    return status;
}
