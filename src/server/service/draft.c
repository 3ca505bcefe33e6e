/* draft.c - A change is first made in the copy, which checks it and shows what topics it needs. */
#include "server/service/draft.h"

#include "base/text.h"
#include "format/topic_schema.h"
#include "server/service/properties.h"
#include "server/service/topics.h"

enum { MOST_VARIABLES = 1000 };

static oriel_status read_entry(arena *a, const json *member, named_text *out, oriel_error *err) {
    if (member->kind == JSON_ARRAY || member->kind == JSON_OBJECT)
        return fail(err, ORIEL_MISUSE, "%.*s must be a string, a number or a boolean",
                    SLICE_ARGS(text_excerpt(member->name)));
    out->name = arena_text(a, member->name);
    out->text = member->kind == JSON_NULL ? NULL : arena_text(a, member->text);
    return arena_check(a, err);
}

static oriel_status put_variable(catalog *c, named_text entry, oriel_error *err) {
    for (char *letter = (char *)entry.name; *letter; letter++) *letter = to_upper(*letter);
    return catalog_put_variable(c, entry.name, entry.text, err);
}

oriel_status draft_open(draft *self, service *s, const json *properties, const json *variables,
                        oriel_error *err) {
    *self = (draft){.service = s, .original = edition_hold(s->definitions)};
    if (variables && variables->count > MOST_VARIABLES)
        return fail(err, ORIEL_MISUSE, "a request can have at most %d variables", MOST_VARIABLES);
    TRY(engine_fork(self->original->engine, &self->engine, err));
    self->engine->options.seed = unique_number();
    trial_registry_init(&self->tried, &s->registry.link, &self->engine->arena);
    catalog *c = &self->engine->catalog;
    named_text entry;
    for (const json *member = properties ? properties->first : NULL; member;
         member = member->next) {
        TRY(read_entry(c->arena, member, &entry, err));
        TRY(property_put(c, entry.name, entry.text, err));
    }
    for (const json *member = variables ? variables->first : NULL; member; member = member->next) {
        TRY(read_entry(c->arena, member, &entry, err));
        TRY(put_variable(c, entry, err));
    }
    return ORIEL_OK;
}

static oriel_status copy_entry(arena *a, named_text *entry, oriel_error *err) {
    entry->name = arena_text(a, slice_of(entry->name));
    entry->text = arena_text(a, slice_of(entry->text));
    return arena_check(a, err);
}

static oriel_status copy_context(const catalog *from, catalog *to, oriel_error *err) {
    for (size_t i = 0; i < from->overrides.count; i++) {
        named_text entry = from->overrides.items[i];
        TRY(copy_entry(to->arena, &entry, err));
        TRY(property_put(to, entry.name, entry.text, err));
    }
    for (size_t i = 0; i < from->variable_count; i++) {
        named_text entry = from->variables[i];
        TRY(copy_entry(to->arena, &entry, err));
        TRY(put_variable(to, entry, err));
    }
    return ORIEL_OK;
}

oriel_status draft_renew(draft *self, oriel_error *err) {
    draft old = *self;
    oriel_status status = draft_open(self, self->service, NULL, NULL, err);
    if (status == ORIEL_OK) status = copy_context(draft_catalog(&old), &self->engine->catalog, err);
    draft_close(&old);
    return status;
}

void draft_close(draft *self) {
    engine_free(self->engine);
    edition_release(self->original);
    *self = (draft){0};
}

/* Most requests need no queries, and copying them takes a while. */
static oriel_status adopt_queries(draft *self, oriel_error *err) {
    if (self->has_queries) return ORIEL_OK;
    self->has_queries = true;
    return engine_adopt_queries(self->engine, self->original->engine, err);
}

/* A query goes on from its start for as long as it runs. A view needs only the rows to come, and
 * must not show those of an earlier table that had the topic. */
static oriel_status find_starts(draft *self, const query *q, command *out, oriel_error *err) {
    arena *a = &self->engine->arena;
    stretch_list list = {0};
    TRY(topic_find_starts_of(self->service, q->plan, a, &list, err));
    if (q->info.sink->format.schema.is_table)
        TRY(topic_add_stretches(self->service, q->info.sink->topic, READ_NEW, a, &list, err));
    for (size_t i = 0; i < list.count; i++) {
        const stretch *part = &list.items[i];
        position start = {
            .topic = part->topic, .partition = part->partition, .offset = part->start};
        TRY(APPEND(a, out->starts, out->start_count, start, err));
    }
    return ORIEL_OK;
}

static oriel_status check_topic(draft *self, const source_def *source, bool for_real,
                                int *partitions, oriel_error *err) {
    topic_intent intent = for_real ? CHECK_AND_MAKE : CHECK_ONLY;
    for (size_t i = 0; i < self->deleted_count; i++)
        if (strcmp(self->deleted_topics[i], source->topic) == 0) intent = CHECK_AS_DELETED;
    return topic_check(self->service, draft_catalog(self), source, intent, partitions, err);
}

static oriel_status check_topics(draft *self, const statement *s, bool for_real, command *out,
                                 oriel_error *err) {
    catalog *c = &self->engine->catalog;
    const source_def *source = catalog_find_source(c, s->name.text);
    int unused;
    TRY(check_topic(self, source, for_real, &out->partitions, err));
    if (source->late) TRY(check_topic(self, source->late, for_real, &unused, err));
    return command_note_partitions(out, c, source, err);
}

static oriel_status delete_topic(service *s, const source_def *dropped, oriel_error *err) {
    oriel_status status = s->platform->class->delete_topic(s->platform, dropped->topic, err);
    if (status != ORIEL_OK) error_prefix(err, "%s was dropped, but not its topic", dropped->name);
    TRY(status);
    status = record_format_delete_subjects(&dropped->format, err);
    if (status != ORIEL_OK)
        error_prefix(err, "%s was dropped, but not its subjects", dropped->name);
    return status;
}

static oriel_status execute(draft *self, const statement *s, bool for_real, effect *out,
                            oriel_error *err) {
    self->pinned = pins_record(&self->service->registry.link.base, &self->engine->arena);
    return command_execute(self->engine, for_real ? &self->pinned.base : &self->tried.base, s,
                           &out->outcome, err);
}

static oriel_status change(draft *self, const statement *s, bool for_real, effect *out,
                           oriel_error *err) {
    service *owner = self->service;
    if (owner->options.queries_name)
        return fail_sql(err, s->pos,
                        "this server runs a file of queries, which no request can change");
    const catalog *c = draft_catalog(self);
    const source_def *named = s->name.text ? catalog_find_source(c, s->name.text) : NULL;
    bool creates = s->kind == STATEMENT_CREATE || s->kind == STATEMENT_CREATE_AS;
    bool is_destructive = s->deletes_topic || s->kind == STATEMENT_INSERT_SELECT;
    out->is_redundant = creates && s->has_condition && named;
    if (out->is_redundant) return ORIEL_OK;
    if (named && is_destructive) TRY(topic_check_writable(named, err));

    command made = command_of(s, c);
    TRY(execute(self, s, for_real, out, err));
    made.schemas = self->pinned.pins;
    if (creates) TRY(error_locate(check_topics(self, s, for_real, &made, err), err, s->name.pos));
    if (!for_real && named && s->deletes_topic)
        TRY(APPEND(&self->engine->arena, self->deleted_topics, self->deleted_count, named->topic,
                   err));
    if (!for_real) return ORIEL_OK;
    if (out->outcome.started) TRY(find_starts(self, out->outcome.started, &made, err));
    TRY(command_submit(owner, &made, &out->status, err));
    return named && s->deletes_topic ? delete_topic(owner, named, err) : ORIEL_OK;
}

static oriel_status insert(draft *self, const statement *s, bool for_real, effect *out,
                           oriel_error *err) {
    TRY(execute(self, s, for_real, out, err));
    return topic_check_writable(catalog_find_source(draft_catalog(self), s->name.text), err);
}

oriel_status draft_execute(draft *self, const statement *s, bool for_real, effect *out,
                           oriel_error *err) {
    *out = (effect){0};
    if (s->kind == STATEMENT_INSERT_VALUES) return insert(self, s, for_real, out, err);
    if (s->kind == STATEMENT_SET)
        return error_locate(property_put(&self->engine->catalog, s->name.text, s->text, err), err,
                            s->name.pos);
    if (s->kind == STATEMENT_RUN_SCRIPT)
        return fail_sql(err, s->pos, "a server reads no files; RUN SCRIPT is for `oriel shell`");
    TRY(adopt_queries(self, err));
    return is_command(s) ? change(self, s, for_real, out, err)
                         : execute(self, s, for_real, out, err);
}
