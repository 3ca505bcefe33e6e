/* command_status.c - Names a command, and says what it did, in the words that ksqlDB's clients
 * know. */
#include "server/service/command.h"

static void describe_drop(const statement *s, const catalog *c, command_status *out) {
    const char *name = s->name.text;
    const source_def *source = catalog_find_source(c, name);
    out->id = arena_printf(c->arena, "%s/%s/drop", s->is_table ? "table" : "stream", name);
    out->message =
        source ? arena_printf(c->arena, "Source `%s` (topic: %s) was dropped.", name, source->topic)
               : arena_printf(c->arena, "Source `%s` does not exist.", name);
}

static void describe_type(const statement *s, const catalog *c, command_status *out) {
    const char *name = s->name.text;
    bool exists = catalog_find_type(c, name), creates = s->kind == STATEMENT_CREATE_TYPE;
    const char *if_changed = creates ? "was created" : "was dropped";
    const char *if_not = creates ? "exists already" : "does not exist";
    out->id = arena_printf(c->arena, "type/%s/%s", name, creates ? "create" : "drop");
    out->message =
        arena_printf(c->arena, "Type %s %s.", name, exists == creates ? if_not : if_changed);
}

static void describe_order(const statement *s, arena *a, const char *verb, const char *message,
                           command_status *out) {
    out->id = arena_printf(a, "%s/%s/execute", verb, s->name.text ? s->name.text : "ALL");
    out->message = message;
}

void command_describe(const statement *s, const catalog *c, command_status *out) {
    arena *a = c->arena;
    const char *kind = s->is_table ? "table" : "stream", *title = s->is_table ? "Table" : "Stream";
    switch (s->kind) {
    case STATEMENT_DROP: describe_drop(s, c, out); break;
    case STATEMENT_CREATE_TYPE:
    case STATEMENT_DROP_TYPE: describe_type(s, c, out); break;
    case STATEMENT_TERMINATE: describe_order(s, a, "terminate", "Query terminated.", out); break;
    case STATEMENT_PAUSE: describe_order(s, a, "pause", "Query paused.", out); break;
    case STATEMENT_RESUME: describe_order(s, a, "resume", "Query resumed.", out); break;
    case STATEMENT_ALTER:
        out->id = arena_printf(a, "%s/%s/alter", kind, s->name.text);
        out->message = arena_printf(a, "%s %s altered.", title, s->name.text);
        break;
    default:
        out->id = arena_printf(a, "%s/`%s`/create", kind, s->name.text);
        out->message = arena_printf(a, "%s created", title);
    }
}

oriel_status command_keep_status(service *s, const command_status *status, oriel_error *err) {
    arena *a = &s->arena;
    command_status *copy;
    TRY(ALLOCATE(a, copy, 1, err));
    *copy = *status;
    copy->id = arena_text(a, slice_of(status->id));
    copy->message = arena_text(a, slice_of(status->message));
    if (status->query_id) copy->query_id = arena_text(a, slice_of(status->query_id));
    TRY(arena_check(a, err));
    return APPEND(a, s->statuses, s->status_count, copy, err);
}

const command_status *command_find_status(const service *s, const char *id) {
    for (size_t i = s->status_count; i-- > 0;)
        if (strcmp(s->statuses[i]->id, id) == 0) return s->statuses[i];
    return NULL;
}
