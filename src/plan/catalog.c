/* catalog.c - Lists of definitions, searched by name. */
#include "plan/catalog.h"

#include "base/text.h"

/* Every list but that of sources holds structs that begin with their name. */
static size_t index_of(const void *items, size_t count, size_t item_size, const char *name) {
    size_t i = 0;
    while (i < count &&
           strcmp(*(const char *const *)((const char *)items + i * item_size), name) != 0)
        i++;
    return i;
}

#define INDEX_OF(items, count, name) index_of(items, count, sizeof *(items), name)

static oriel_status remove_at(void *items, size_t *count, size_t item_size, size_t index) {
    if (index == *count) return ORIEL_OK;
    char *item = (char *)items + index * item_size;
    memmove(item, item + item_size, (--*count - index) * item_size);
    return ORIEL_OK;
}

static size_t source_index(const catalog *c, const char *name) {
    size_t i = 0;
    while (i < c->source_count && strcmp(c->sources[i]->name, name) != 0) i++;
    return i;
}

const source_def *catalog_find_source(const catalog *c, const char *name) {
    size_t i = source_index(c, name);
    return i < c->source_count ? c->sources[i] : NULL;
}

const topic_def *catalog_find_topic(const catalog *c, const char *name) {
    size_t i = INDEX_OF(c->topics, c->topic_count, name);
    return i < c->topic_count ? &c->topics[i] : NULL;
}

const sql_type *catalog_find_type(const catalog *c, const char *name) {
    size_t i = INDEX_OF(c->types, c->type_count, name);
    return i < c->type_count ? c->types[i].type : NULL;
}

const char *catalog_find_variable(const catalog *c, const char *name) {
    size_t i = INDEX_OF(c->variables, c->variable_count, name);
    return i < c->variable_count ? c->variables[i].text : NULL;
}

const char *settings_find(const settings *s, const char *name) {
    size_t i = INDEX_OF(s->items, s->count, name);
    return i < s->count ? s->items[i].text : NULL;
}

const source_def *catalog_source_of_topic(const catalog *c, const char *topic) {
    for (size_t i = 0; i < c->source_count; i++)
        if (strcmp(c->sources[i]->topic, topic) == 0) return c->sources[i];
    return NULL;
}

oriel_status catalog_require_source(const catalog *c, const char *name, sql_pos at,
                                    const source_def **out, oriel_error *err) {
    *out = catalog_find_source(c, name);
    if (*out) return ORIEL_OK;
    suggestion nearest = {.wanted = name};
    for (size_t i = 0; i < c->source_count; i++) suggestion_offer(&nearest, c->sources[i]->name);
    error_set(err, at, "there is no stream or table named %s", name);
    suggestion_append(&nearest, err);
    if (!nearest.best) error_append(err, "; declare it first with CREATE STREAM or CREATE TABLE");
    return ORIEL_INVALID_SQL;
}

oriel_status catalog_put_source(catalog *c, const char *name, const source_def *source,
                                oriel_error *err) {
    size_t i = source_index(c, name);
    if (!source) return remove_at(c->sources, &c->source_count, sizeof(source_def *), i);
    if (i == c->source_count) return APPEND(c->arena, c->sources, c->source_count, source, err);
    c->sources[i] = source;
    return ORIEL_OK;
}

oriel_status catalog_put_topic(catalog *c, const char *name, const topic_def *topic,
                               oriel_error *err) {
    size_t i = INDEX_OF(c->topics, c->topic_count, name);
    if (!topic) return remove_at(c->topics, &c->topic_count, sizeof *topic, i);
    if (i == c->topic_count) return APPEND(c->arena, c->topics, c->topic_count, *topic, err);
    c->topics[i] = *topic;
    return ORIEL_OK;
}

oriel_status catalog_put_type(catalog *c, const char *name, const sql_type *type,
                              oriel_error *err) {
    size_t i = INDEX_OF(c->types, c->type_count, name);
    field entry = {name, type};
    if (!type) return remove_at(c->types, &c->type_count, sizeof entry, i);
    if (i == c->type_count) return APPEND(c->arena, c->types, c->type_count, entry, err);
    c->types[i] = entry;
    return ORIEL_OK;
}

static oriel_status put_text(arena *a, named_text **list, size_t *count, named_text entry,
                             oriel_error *err) {
    size_t i = INDEX_OF(*list, *count, entry.name);
    if (!entry.text) return remove_at(*list, count, sizeof entry, i);
    if (i == *count) return APPEND(a, *list, *count, entry, err);
    (*list)[i] = entry;
    return ORIEL_OK;
}

oriel_status catalog_put_variable(catalog *c, const char *name, const char *text,
                                  oriel_error *err) {
    return put_text(c->arena, &c->variables, &c->variable_count, (named_text){name, text}, err);
}

oriel_status catalog_put_setting(catalog *c, settings *list, named_text entry, oriel_error *err) {
    named_text *items = (named_text *)list->items; /* Read-only to all but the catalog. */
    oriel_status status = put_text(c->arena, &items, &list->count, entry, err);
    list->items = items;
    return status;
}

/* With the spare room that APPEND expects. */
static void *copy_list(arena *a, const void *items, size_t count, size_t item_size) {
    char *copy = NULL;
    for (size_t i = 0; i < count && (copy = arena_extend(a, copy, i, item_size)); i++)
        memcpy(copy + i * item_size, (const char *)items + i * item_size, item_size);
    return copy;
}

#define COPY_LIST(a, items, count) \
    ((items) = copy_list(a, items, count, sizeof(__typeof__(*(items)))))

oriel_status catalog_copy(const catalog *c, arena *a, catalog *out, oriel_error *err) {
    *out = *c;
    out->arena = a;
    COPY_LIST(a, out->sources, out->source_count);
    COPY_LIST(a, out->topics, out->topic_count);
    COPY_LIST(a, out->types, out->type_count);
    COPY_LIST(a, out->variables, out->variable_count);
    COPY_LIST(a, out->functions.defs, out->functions.count);
    COPY_LIST(a, out->configured.items, out->configured.count);
    COPY_LIST(a, out->overrides.items, out->overrides.count);
    COPY_LIST(a, out->settings.items, out->settings.count);
    return arena_check(a, err);
}
