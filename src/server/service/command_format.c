/* command_format.c - A command as JSON:
 *
 *     {"version":1,"sql":"...","properties":{...},"defaults":{...},"variables":{...},
 *      "partitions":0,"starts":[{"topic":"t","partition":0,"offset":17}]}
 *
 * If its statement used the registry, it also has the members of registry/pins_format.c. */
#include <strings.h>

#include "base/json.h"
#include "base/json_out.h"
#include "base/number.h"
#include "server/service/command.h"
#include "server/service/properties.h"

enum { COMMAND_VERSION = 1 };

static void put_texts(buffer *out, const char *name, const settings *texts) {
    open_object(out, name);
    for (size_t i = 0; i < texts->count; i++)
        put_text(out, texts->items[i].name, texts->items[i].text);
    close_object(out);
}

static void put_defaults(buffer *out, const settings *defaults) {
    open_object(out, "defaults");
    for (const char *const *name = defining_properties; *name; name++)
        if (settings_find(defaults, *name)) put_text(out, *name, settings_find(defaults, *name));
    close_object(out);
}

static bool mentions(const char *sql, const char *variable) {
    size_t size = strlen(variable);
    for (const char *at = sql; (at = strstr(at, "${"));) {
        at += strlen("${");
        if (strncasecmp(at, variable, size) == 0 && at[size] == '}') return true;
    }
    return false;
}

/* A client sends all of its variables with each statement, and the others may be secrets. The
 * value of one that is mentioned may be a quoted text that mentions more. */
static void put_variables(buffer *out, const command *c) {
    const named_text *all = c->variables.items;
    buffer used = {0};
    buffer_append_text(&used, c->sql);
    for (size_t i = 0; i < c->variables.count; i++)
        if (mentions(c->sql, all[i].name)) buffer_append_text(&used, all[i].text);
    open_object(out, "variables");
    for (size_t i = 0; i < c->variables.count; i++)
        if (mentions(buffer_text(&used), all[i].name)) put_text(out, all[i].name, all[i].text);
    close_object(out);
    out->exhausted |= used.exhausted;
    buffer_release(&used);
}

void command_append(buffer *out, const command *c) {
    open_object(out, NULL);
    put_number(out, "version", COMMAND_VERSION);
    put_text(out, "sql", c->sql);
    put_texts(out, "properties", &c->properties);
    put_defaults(out, &c->defaults);
    put_variables(out, c);
    put_number(out, "partitions", c->partitions);
    open_array(out, "starts");
    for (size_t i = 0; i < c->start_count; i++) {
        const position *start = &c->starts[i];
        open_object(out, NULL);
        put_text(out, "topic", start->topic);
        put_number(out, "partition", start->partition);
        put_number(out, "offset", start->offset);
        close_object(out);
    }
    close_array(out);
    put_pins(out, &c->schemas);
    close_object(out);
}

static oriel_status require(const json *object, const char *name, json_kind kind, const json **out,
                            oriel_error *err) {
    *out = json_member(object, slice_of(name));
    if (*out && (*out)->kind == kind) return ORIEL_OK;
    return fail(err, ORIEL_BAD_DATA, "its \"%s\" is missing or of the wrong kind", name);
}

static oriel_status read_number(const json *object, const char *name, int64_t most, int64_t *out,
                                oriel_error *err) {
    const json *member;
    TRY(require(object, name, JSON_NUMBER, &member, err));
    if (parse_int64(member->text, out) && *out >= 0 && *out <= most) return ORIEL_OK;
    return fail(err, ORIEL_BAD_DATA, "its \"%s\" is out of range", name);
}

static oriel_status read_text(const json *object, const char *name, arena *a, const char **out,
                              oriel_error *err) {
    const json *member;
    TRY(require(object, name, JSON_STRING, &member, err));
    *out = arena_text(a, member->text);
    return arena_check(a, err);
}

static oriel_status read_texts(const json *object, const char *name, arena *a, settings *out,
                               oriel_error *err) {
    const json *texts;
    named_text *items;
    TRY(require(object, name, JSON_OBJECT, &texts, err));
    TRY(ALLOCATE(a, items, texts->count, err));
    *out = (settings){items, texts->count};
    for (const json *member = texts->first; member; member = member->next)
        *items++ = (named_text){arena_text(a, member->name), arena_text(a, member->text)};
    return arena_check(a, err);
}

static oriel_status read_starts(const json *object, arena *a, command *out, oriel_error *err) {
    const json *starts;
    TRY(require(object, "starts", JSON_ARRAY, &starts, err));
    for (const json *item = starts->first; item; item = item->next) {
        position start = {0};
        int64_t partition;
        TRY(read_text(item, "topic", a, &start.topic, err));
        TRY(read_number(item, "partition", INT32_MAX, &partition, err));
        TRY(read_number(item, "offset", INT64_MAX, &start.offset, err));
        start.partition = (int)partition;
        TRY(APPEND(a, out->starts, out->start_count, start, err));
    }
    return ORIEL_OK;
}

static oriel_status read_members(const json *object, arena *a, command *out, oriel_error *err) {
    int64_t version, partitions;
    TRY(read_number(object, "version", INT64_MAX, &version, err));
    if (version > COMMAND_VERSION)
        return fail(err, ORIEL_BAD_DATA, "a later release of Oriel wrote it; upgrade this server");
    TRY(read_number(object, "partitions", INT32_MAX, &partitions, err));
    *out = (command){.partitions = (int)partitions};
    TRY(read_text(object, "sql", a, &out->sql, err));
    TRY(read_texts(object, "properties", a, &out->properties, err));
    TRY(read_texts(object, "defaults", a, &out->defaults, err));
    TRY(read_texts(object, "variables", a, &out->variables, err));
    TRY(pins_read(object, a, &out->schemas, err));
    return read_starts(object, a, out, err);
}

oriel_status command_read(slice text, arena *a, command *out, oriel_error *err) {
    arena scratch = {0};
    const json *object;
    oriel_status status = json_parse(&scratch, text, &object, err);
    if (status == ORIEL_OK) status = read_members(object, a, out, err);
    arena_release(&scratch);
    return status;
}
