/* command.c - Applies commands to the service's definitions. */
#include "server/service/command.h"

#include <inttypes.h>

#include "server/service/duty.h"
#include "server/service/properties.h"

enum { MOST_UNTIDY_COMMANDS = 256 };

static bool is_pause_or_resume(const statement *s) {
    return s->kind == STATEMENT_PAUSE || s->kind == STATEMENT_RESUME;
}

bool is_command(const statement *s) {
    switch (s->kind) {
    case STATEMENT_CREATE:
    case STATEMENT_CREATE_AS:
    case STATEMENT_INSERT_SELECT:
    case STATEMENT_DROP:
    case STATEMENT_ALTER:
    case STATEMENT_CREATE_TYPE:
    case STATEMENT_DROP_TYPE:
    case STATEMENT_TERMINATE: return true;
    default: return is_pause_or_resume(s);
    }
}

command command_of(const statement *s, const catalog *c) {
    return (command){.sql = s->sql,
                     .properties = c->overrides,
                     .defaults = c->configured,
                     .variables = {c->variables, c->variable_count}};
}

oriel_status command_execute(engine *e, schema_registry *schemas, const statement *s, outcome *out,
                             oriel_error *err) {
    if (is_pause_or_resume(s)) {
        *out = (outcome){0};
        query *unused;
        return s->name.text ? query_require(e, s->name, &unused, err) : ORIEL_OK;
    }
    registry_use_stand_in(schemas);
    oriel_status status = engine_execute(e, s, out, err);
    registry_use_stand_in(NULL);
    return status;
}

oriel_status command_note_partitions(const command *made, catalog *c, const source_def *created,
                                     oriel_error *err) {
    if (made->partitions == 0) return ORIEL_OK;
    return catalog_put_topic(c, created->topic, &(topic_def){created->topic, made->partitions},
                             err);
}

/* The server's own defining properties may have been changed since. */
static oriel_status enter_context(catalog *c, const command *made, oriel_error *err) {
    for (const char *const *name = defining_properties; *name; name++) {
        named_text then = {*name, settings_find(&made->defaults, *name)};
        TRY(catalog_put_setting(c, &c->settings, then, err));
    }
    for (size_t i = 0; i < made->properties.count; i++)
        TRY(property_put(c, made->properties.items[i].name, made->properties.items[i].text, err));
    for (size_t i = 0; i < made->variables.count; i++)
        TRY(catalog_put_variable(c, made->variables.items[i].name, made->variables.items[i].text,
                                 err));
    return ORIEL_OK;
}

oriel_status command_leave_context(catalog *c, oriel_error *err) {
    c->variable_count = c->overrides.count = c->settings.count = 0;
    for (size_t i = 0; i < c->configured.count; i++)
        TRY(catalog_put_setting(c, &c->settings, c->configured.items[i], err));
    return ORIEL_OK;
}

static oriel_status follow(service *s, const command *made, const statement *executed,
                           const query *started, int64_t number, oriel_error *err) {
    engine *e = s->definitions->engine;
    const char *name = executed->name.text;
    if (is_pause_or_resume(executed)) {
        duties_pause(s, name ? query_with_id(e, name) : NULL, executed->kind == STATEMENT_PAUSE);
        return ORIEL_OK;
    }
    const source_def *created = name ? catalog_find_source(&e->catalog, name) : NULL;
    if (created) TRY(command_note_partitions(made, &e->catalog, created, err));
    duty_origin origin = {arena_printf(&e->arena, "-%" PRId64, number), made->starts,
                          made->start_count, made->properties};
    TRY(arena_check(&e->arena, err));
    return duties_follow(s, executed, started, &origin, err);
}

static oriel_status execute(service *s, const command *made, command_status *out,
                            oriel_error *err) {
    engine *e = s->definitions->engine;
    sql_script script = sql_script_of(slice_of(made->sql));
    const statement *parsed;
    outcome result;
    TRY(enter_context(&e->catalog, made, err));
    TRY(engine_parse(e, &script, &parsed, err));
    if (!parsed || !is_command(parsed)) return fail(err, ORIEL_INVALID_SQL, "it changes nothing");
    command_describe(parsed, &e->catalog, out);
    TRY(edition_note_lenders(s->definitions, parsed, err));
    for (size_t i = 0; i < made->schemas.count; i++)
        if (made->schemas.items[i].schema)
            registry_link_expect(&s->registry.link, made->schemas.items[i].schema);
    pinning_registry pinned = pins_replay(made->schemas);
    TRY(command_execute(e, &pinned.base, parsed, &result, err));
    if (result.started) {
        out->query_id = result.started->info.id;
        out->message = arena_printf(&e->arena, "Created query with ID %s", out->query_id);
    }
    return follow(s, made, parsed, result.started, out->number, err);
}

/* Every server skips a command that is invalid, and so they still agree. */
static oriel_status apply_or_skip(service *s, int64_t number, slice text, oriel_error *err) {
    engine *e = s->definitions->engine;
    command made;
    oriel_status result = command_read(text, &e->arena, &made, err);
    if (result != ORIEL_OK) error_prefix(err, "command %" PRId64 " cannot be read", number);
    TRY(result);
    command_status status = {.number = number,
                             .id = arena_printf(&e->arena, "statement/%" PRId64 "/execute", number),
                             .message = ""};
    result = execute(s, &made, &status, err);
    status.has_failed = result == ORIEL_INVALID_SQL || result == ORIEL_MISUSE;
    if (!status.has_failed) TRY(result);
    if (status.has_failed) {
        status.message = arena_text(&e->arena, slice_of(err->message));
        service_warn(s, "command %" PRId64 " is skipped: %s", number, err->message);
    }
    s->last_command = number;
    TRY(command_leave_context(&e->catalog, err));
    TRY(arena_check(&e->arena, err));
    return command_keep_status(s, &status, err);
}

/* The loop tidies up in each turn, but a long log is applied in one. */
static oriel_status apply(void *context, int64_t number, slice text, oriel_error *err) {
    service *s = context;
    edition *now = s->definitions;
    TRY(edition_begin_statement(now, err));
    oriel_status status = apply_or_skip(s, number, text, err);
    edition_end_statement(now);
    TRY(status);
    if (now->memory_count - now->inherited_count >= MOST_UNTIDY_COMMANDS) service_tidy(s);
    return ORIEL_OK;
}

oriel_status commands_apply(service *s, bool to_the_end, oriel_error *err) {
    return s->platform->class->read_commands(s->platform, to_the_end, apply, s, err);
}

static oriel_status log_command(service *s, const command *c, int64_t *number, oriel_error *err) {
    buffer text = {0};
    command_append(&text, c);
    oriel_status status = buffer_check(&text, err);
    if (status == ORIEL_OK)
        status = s->platform->class->add_command(s->platform, buffer_slice(&text), number, err);
    buffer_release(&text);
    return status;
}

oriel_status command_submit(service *s, const command *c, const command_status **out,
                            oriel_error *err) {
    int64_t number;
    TRY(log_command(s, c, &number, err));
    TRY(commands_apply(s, true, err));
    duties_reconcile(s);
    for (size_t i = s->status_count; i-- > 0;) {
        *out = s->statuses[i];
        if ((*out)->number != number) continue;
        return (*out)->has_failed ? fail(err, ORIEL_INVALID_SQL, "%s", (*out)->message) : ORIEL_OK;
    }
    return fail(err, ORIEL_UNAVAILABLE, "the statement is logged, but has not been applied yet");
}
