/* avro_parse.c - From the JSON of a schema, and of those that it refers to, to a graph of types. */
#include "base/text.h"
#include "format/avro/avro_logical.h"

/* These keep the searches by name, which are linear, short enough. */
enum { MAX_NAMED_TYPES = 10000, MAX_MEMBERS = 10000, MAX_REFERENCES = 1000 };

typedef struct avro_parser {
    arena *arena;
    const avro_type **named;
    size_t named_count;
    const schema_text **seen; /* The references that have been parsed. */
    size_t seen_count;
    bool is_new; /* A registry may hold names from before it checked them. */
    oriel_error *err;
} avro_parser;

#define refuse(p, ...) fail((p)->err, ORIEL_INVALID_SQL, __VA_ARGS__)

/* `space` is the namespace in force, and may be empty. */
static oriel_status parse_type(avro_parser *p, const json *node, slice space,
                               const avro_type **out);

static const json *member_of(const json *object, const char *name) {
    return json_member(object, slice_of(name));
}

static oriel_status need(avro_parser *p, const json *object, const char *name, json_kind kind,
                         const json **out) {
    *out = member_of(object, name);
    if (*out && (*out)->kind == kind) return ORIEL_OK;
    return refuse(p, "\"%s\" must be %s in %.*s", name,
                  kind == JSON_ARRAY ? "an array" : "a string",
                  SLICE_ARGS(text_excerpt(object->source)));
}

static oriel_status new_type(avro_parser *p, avro_kind kind, avro_type **out) {
    TRY(ALLOCATE(p->arena, *out, 1, p->err));
    **out = *avro_plain_type(kind);
    return ORIEL_OK;
}

static const char *qualify(avro_parser *p, slice name, slice space) {
    if (space.size == 0 || memchr(name.data, '.', name.size)) return arena_text(p->arena, name);
    return arena_printf(p->arena, "%.*s.%.*s", SLICE_ARGS(space), SLICE_ARGS(name));
}

static const avro_type *find_named(const avro_parser *p, slice full_name) {
    for (size_t i = 0; i < p->named_count; i++)
        if (slice_equal(slice_of(p->named[i]->name), full_name)) return p->named[i];
    return NULL;
}

static oriel_status parse_name(avro_parser *p, slice name, slice space, const avro_type **out) {
    for (avro_kind kind = AVRO_NULL; kind <= AVRO_STRING; kind++) {
        *out = avro_plain_type(kind);
        if (slice_equal(name, slice_of((*out)->name))) return ORIEL_OK;
    }
    const char *full_name = qualify(p, name, space);
    if (!full_name) return fail_nomem(p->err);
    *out = find_named(p, slice_of(full_name));
    if (!*out) *out = find_named(p, name);
    return *out ? ORIEL_OK : refuse(p, "there is no type %.*s", SLICE_ARGS(text_excerpt(name)));
}

static oriel_status check_name(avro_parser *p, slice name) {
    if (p->is_new ? avro_is_valid_name(name) : name.size > 0) return ORIEL_OK;
    return refuse(
        p, "'%.*s' is not an Avro name, which has letters, digits and _, and starts with no digit",
        SLICE_ARGS(text_excerpt(name)));
}

/* Names the type, so that even its own members can refer to it. *space becomes its namespace. */
static oriel_status define(avro_parser *p, avro_type *t, const json *node, slice *space) {
    const json *name, *stated_space = member_of(node, "namespace");
    TRY(need(p, node, "name", JSON_STRING, &name));
    if (stated_space && stated_space->kind == JSON_STRING) *space = stated_space->text;
    t->name = qualify(p, name->text, *space);
    if (!t->name) return fail_nomem(p->err);
    t->aliases = member_of(node, "aliases");
    const char *short_name = avro_short_name(t->name);
    TRY(check_name(p, slice_of(short_name)));
    *space = slice_between(t->name, short_name - (short_name > t->name));
    if (find_named(p, slice_of(t->name))) return refuse(p, "%s is defined twice", t->name);
    if (p->named_count == MAX_NAMED_TYPES)
        return refuse(p, "there can be at most %d named types", MAX_NAMED_TYPES);
    return APPEND(p->arena, p->named, p->named_count, t, p->err);
}

static oriel_status new_members(avro_parser *p, avro_type *t, const json *list, avro_member **out) {
    if (list->count > MAX_MEMBERS)
        return refuse(p, "a type can have at most %d fields, symbols or branches", MAX_MEMBERS);
    TRY(ALLOCATE(p->arena, *out, list->count, p->err));
    t->members = *out;
    return ORIEL_OK;
}

/* Names the next field or symbol. */
static oriel_status name_member(avro_parser *p, avro_type *t, avro_member *m, const json *name) {
    if (name->kind != JSON_STRING)
        return refuse(p, "%.*s is not a name", SLICE_ARGS(text_excerpt(name->source)));
    TRY(check_name(p, name->text));
    if (avro_find_symbol(t, name->text) >= 0)
        return refuse(p, "%s has %.*s twice", t->name, SLICE_ARGS(text_excerpt(name->text)));
    m->name = arena_text(p->arena, name->text);
    t->member_count++;
    return arena_check(p->arena, p->err);
}

static bool is_map_entry(const avro_type *t, const json *node) {
    bool is_marked = json_member_is(node, "connect.internal.type", "MapEntry") ||
                     strcmp(t->name, "io.confluent.connect.avro.MapEntry") == 0;
    return is_marked && t->member_count == 2 && strcmp(t->members[0].name, "key") == 0 &&
           strcmp(t->members[1].name, "value") == 0 && !t->is_empty &&
           avro_unwrap(t->members[0].type)->kind <= AVRO_ENUM;
}

static oriel_status parse_record(avro_parser *p, avro_type *t, const json *node, slice space) {
    const json *list, *name;
    avro_member *m;
    TRY(define(p, t, node, &space));
    TRY(need(p, node, "fields", JSON_ARRAY, &list));
    TRY(new_members(p, t, list, &m));
    bool is_empty = true;
    for (const json *item = list->first; item; item = item->next, m++) {
        TRY(need(p, item, "name", JSON_STRING, &name));
        TRY(name_member(p, t, m, name));
        const json *type = member_of(item, "type");
        if (!type) return refuse(p, "the field %s has no \"type\"", m->name);
        TRY(parse_type(p, type, space, &m->type));
        m->fallback = member_of(item, "default");
        m->aliases = member_of(item, "aliases");
        is_empty &= m->type->is_empty;
    }
    t->is_empty = is_empty;
    t->is_map_entry = is_map_entry(t, node);
    return ORIEL_OK;
}

static oriel_status parse_enum(avro_parser *p, avro_type *t, const json *node, slice space) {
    const json *list;
    avro_member *m;
    TRY(define(p, t, node, &space));
    TRY(need(p, node, "symbols", JSON_ARRAY, &list));
    TRY(new_members(p, t, list, &m));
    for (const json *item = list->first; item; item = item->next) TRY(name_member(p, t, m++, item));
    t->has_default_symbol = member_of(node, "default") != NULL;
    return ORIEL_OK;
}

static oriel_status parse_fixed(avro_parser *p, avro_type *t, const json *node, slice space) {
    TRY(define(p, t, node, &space));
    int64_t size = json_integer_or(node, "size", -1);
    if (size < 0 || size > VALUE_MAX_BYTES)
        return refuse(p, "%s needs a \"size\" from 0 to %d", t->name, VALUE_MAX_BYTES);
    t->size = (size_t)size;
    t->is_empty = size == 0;
    avro_read_meaning(t, node);
    return ORIEL_OK;
}

static oriel_status parse_collection(avro_parser *p, avro_type *t, const json *node, slice space) {
    const char *name = t->kind == AVRO_ARRAY ? "items" : "values";
    const json *item = member_of(node, name);
    if (!item) return refuse(p, "the type %s needs \"%s\"", t->name, name);
    TRY(parse_type(p, item, space, &t->item));
    if (t->kind == AVRO_ARRAY && t->item->is_map_entry) t->meaning = TYPE_MAP;
    return ORIEL_OK;
}

static oriel_status parse_union(avro_parser *p, const json *list, slice space,
                                const avro_type **out) {
    avro_type *t;
    avro_member *members;
    TRY(new_type(p, AVRO_UNION, &t));
    TRY(new_members(p, t, list, &members));
    *out = t;
    for (const json *item = list->first; item; item = item->next) {
        const avro_type *branch;
        TRY(parse_type(p, item, space, &branch));
        if (branch->kind == AVRO_UNION) return refuse(p, "a union cannot hold a union");
        for (size_t i = 0; i < t->member_count; i++)
            if (strcmp(members[i].type->name, branch->name) == 0)
                return refuse(p, "a union has %s twice", branch->name);
        *(branch->kind == AVRO_NULL ? &t->null_branch : &t->item_branch) = (int)t->member_count;
        members[t->member_count++] =
            (avro_member){.name = avro_short_name(branch->name), .type = branch};
    }
    if (t->member_count - (t->null_branch >= 0) != 1) t->item_branch = -1;
    if (t->item_branch >= 0) t->item = members[t->item_branch].type;
    return ORIEL_OK;
}

static oriel_status parse_object(avro_parser *p, const json *node, slice space,
                                 const avro_type **out) {
    const json *word;
    TRY(need(p, node, "type", JSON_STRING, &word));
    slice name = json_member_is(node, "type", "error") ? slice_of("record") : word->text;
    avro_kind kind = AVRO_NULL;
    while (kind < AVRO_UNION && !slice_equal(name, slice_of(avro_plain_type(kind)->name))) kind++;
    if (kind == AVRO_UNION) return parse_name(p, name, space, out);

    avro_type *t;
    TRY(new_type(p, kind, &t));
    *out = t;
    switch (kind) {
    case AVRO_RECORD: return parse_record(p, t, node, space);
    case AVRO_ENUM: return parse_enum(p, t, node, space);
    case AVRO_FIXED: return parse_fixed(p, t, node, space);
    case AVRO_ARRAY:
    case AVRO_MAP: return parse_collection(p, t, node, space);
    default: avro_read_meaning(t, node); return ORIEL_OK;
    }
}

static oriel_status parse_type(avro_parser *p, const json *node, slice space,
                               const avro_type **out) {
    switch (node->kind) {
    case JSON_STRING: return parse_name(p, node->text, space, out);
    case JSON_ARRAY: return parse_union(p, node, space, out);
    case JSON_OBJECT: return parse_object(p, node, space, out);
    default: return refuse(p, "%.*s is not a type", SLICE_ARGS(text_excerpt(node->source)));
    }
}

static bool has_seen(const avro_parser *p, const schema_text *text) {
    for (size_t i = 0; i < p->seen_count; i++)
        if (p->seen[i] == text || slice_equal(p->seen[i]->text, text->text)) return true;
    return false;
}

/* The references come first, for the names that they define. */
static oriel_status parse_text(avro_parser *p, const schema_text *text, const avro_type **out) {
    for (size_t i = 0; i < text->reference_count; i++) {
        const schema_text *target = text->references[i].target;
        if (has_seen(p, target)) continue;
        if (p->seen_count == MAX_REFERENCES)
            return refuse(p, "there can be at most %d references", MAX_REFERENCES);
        TRY(APPEND(p->arena, p->seen, p->seen_count, target, p->err));
        TRY(parse_text(p, target, out));
    }
    const json *root;
    oriel_status status = json_parse(p->arena, text->text, &root, p->err);
    TRY(status == ORIEL_BAD_DATA ? ORIEL_INVALID_SQL : status);
    return parse_type(p, root, slice_of(""), out);
}

oriel_status avro_parse(const schema_text *text, arena *a, const parsed_schema **out,
                        oriel_error *err) {
    const avro_type *root;
    TRY(parse_text(&(avro_parser){.arena = a, .is_new = text->id == 0, .err = err}, text, &root));
    *out = (const parsed_schema *)root;
    return ORIEL_OK;
}
