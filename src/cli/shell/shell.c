/* shell.c - Adds what the shell remembers to each request, and points messages at their place. */
#include "cli/shell/shell.h"

#include <inttypes.h>

#include "base/number.h"

static size_t index_of(const named_texts *list, const char *name) {
    size_t i = 0;
    while (i < list->count && strcmp(list->items[i].name, name) != 0) i++;
    return i;
}

oriel_status named_texts_put(named_texts *list, arena *a, const char *name, const char *text,
                             oriel_error *err) {
    named_text item = {arena_text(a, slice_of(name)), text ? arena_text(a, slice_of(text)) : NULL};
    TRY(arena_check(a, err));
    size_t i = index_of(list, name);
    if (i == list->count) return APPEND(a, list->items, list->count, item, err);
    list->items[i] = item;
    return ORIEL_OK;
}

const char *named_texts_find(const named_texts *list, const char *name) {
    size_t i = index_of(list, name);
    return i < list->count ? list->items[i].text : NULL;
}

static void append_object(buffer *out, const char *name, const named_texts *list) {
    buffer_printf(out, ",\"%s\":{", name);
    size_t start = out->size;
    for (size_t i = 0; i < list->count; i++) {
        if (!list->items[i].text) continue;
        if (out->size > start) buffer_append_char(out, ',');
        json_append_string(out, slice_of(list->items[i].name));
        buffer_append_char(out, ':');
        json_append_string(out, slice_of(list->items[i].text));
    }
    buffer_append_char(out, '}');
}

oriel_status shell_request_body(const shell *sh, slice sql, bool is_query, arena *a,
                                const char **body, oriel_error *err) {
    buffer out = buffer_in(a);
    buffer_append_text(&out, "{\"ksql\":");
    json_append_string(&out, sql);
    append_object(&out, "streamsProperties", &sh->properties);
    append_object(&out, "sessionVariables", &sh->variables);
    if (sh->sequence_number >= 0)
        buffer_printf(&out, ",\"commandSequenceNumber\":%" PRId64, sh->sequence_number);
    if (is_query) buffer_append_text(&out, ",\"requestProperties\":{\"oriel.key.columns\":true}");
    buffer_append_char(&out, '}');
    *body = buffer_text(&out);
    return buffer_check(&out, err);
}

oriel_status shell_send(shell *sh, slice sql, arena *a, const json **entities, oriel_error *err) {
    const char *body;
    const json *reply;
    TRY(shell_request_body(sh, sql, false, a, &body, err));
    TRY(rest_fetch(sh->client, "/ksql", body, a, &reply, err));
    *entities = reply->first;
    for (const json *entity = reply->first; entity; entity = entity->next) {
        int64_t number;
        if (parse_int64(reply_text(entity, "commandSequenceNumber"), &number))
            sh->sequence_number = MAX(sh->sequence_number, number);
    }
    return ORIEL_OK;
}

/* Blanks stand in for the text that is no longer at hand. */
void turn_diagnose(const turn *t, severity level, const oriel_error *message) {
    sql_pos start = t->text.pos, at = t->file_name ? start : NO_POS;
    if (message->line > 0 && start.line < INT32_MAX / 2 && start.column < INT32_MAX / 2) {
        at.line = start.line + message->line - 1;
        at.column = message->column + (message->line == 1 ? start.column - 1 : 0);
    }
    buffer text = {0};
    buffer_repeat(&text, '\n', (size_t)t->surroundings.pos.line - 1);
    buffer_repeat(&text, ' ', (size_t)t->surroundings.pos.column - 1);
    buffer_append(&text, t->surroundings.rest);
    print_diagnostic(level, &(sql_file){t->file_name, buffer_slice(&text)}, at, message->message);
    buffer_release(&text);
}

void turn_warn_of(const turn *t, const json *warning) {
    oriel_error message;
    reply_take_error(warning, &message);
    turn_diagnose(t, SEVERITY_WARNING, &message);
}

void turn_warn(const turn *t, const json *holder) {
    for (const json *warning = reply_items(holder, "warnings"); warning; warning = warning->next)
        turn_warn_of(t, warning);
}
