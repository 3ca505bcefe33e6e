/* statements.c - Carries out a statement. All checks come first, so a refused one changes nothing.
 */
#include "base/text.h"
#include "plan/definition.h"
#include "plan/settings.h"
#include "runtime/topology.h"

static const sql_type *find_type(const void *c, const char *name) {
    return catalog_find_type(c, name);
}

static const char *find_variable(const void *c, const char *name) {
    return catalog_find_variable(c, name);
}

oriel_status engine_parse(engine *e, sql_script *script, const statement **out, oriel_error *err) {
    sql_names names = {find_type, find_variable, &e->catalog};
    statement *parsed = NULL;
    TRY(sql_parse_next(script, &names, &e->arena, &parsed, err));
    *out = parsed;
    return ORIEL_OK;
}

static oriel_status select_rows(engine *e, const statement *s, outcome *out, oriel_error *err) {
    plan *p;
    TRY(plan_query(&e->catalog, s->query, false, &p, err));
    return query_start(e, s, p, NULL, NULL, &out->started, err);
}

static bool writes(const query *q, const source_def *source) {
    return q->info.sink && strcmp(q->info.sink->name, source->name) == 0;
}

static bool reads(const query *q, const source_def *source) {
    for (size_t i = 0; i < q->plan->source_count; i++)
        if (strcmp(q->inputs[i]->source->name, source->name) == 0) return true;
    return false;
}

/* The running query of the CREATE ... AS that made a source, or NULL. */
static query *creator_of(const engine *e, const source_def *source) {
    for (size_t i = 0; i < e->schedule_count; i++) {
        query *q = e->schedule[i];
        if (writes(q, source) && q->info.sql == source->sql) return q;
    }
    return NULL;
}

static oriel_status stop_creator(engine *e, const source_def *source, oriel_error *err) {
    query *creator = source ? creator_of(e, source) : NULL;
    return creator ? query_stop(creator, err) : ORIEL_OK;
}

static oriel_status create(engine *e, const statement *s, outcome *out, oriel_error *err) {
    catalog *c = &e->catalog;
    const source_def *old = catalog_find_source(c, s->name.text);
    if (old && s->has_condition) return ORIEL_OK;
    if (old && !s->may_replace)
        return fail_sql(err, s->name.pos, "there is already a %s named %s", source_kind_name(old),
                        old->name);
    plan *p = NULL;
    definition d;
    if (s->query) TRY(plan_query(c, s->query, true, &p, err));
    TRY(p ? define_sink(c, s, p, &d, err) : define_source(c, s, &d, err));
    if (old) TRY(check_replacement(old, d.source, err));
    if (p) TRY(schedule_check(e, p, d.source, err));

    if (p) TRY(stop_creator(e, old, err));
    TRY(catalog_put_topic(c, d.topic.name, &d.topic, err));
    TRY(catalog_put_source(c, d.source->name, d.source, err));
    return p ? query_start(e, s, p, d.source, NULL, &out->started, err) : ORIEL_OK;
}

static query *find_running(const engine *e, const char *id) {
    for (size_t i = 0; i < e->schedule_count; i++)
        if (text_is(slice_of(id), e->schedule[i]->info.id)) return e->schedule[i];
    return NULL;
}

static oriel_status insert_select(engine *e, const statement *s, outcome *out, oriel_error *err) {
    const source_def *sink;
    const char *id;
    plan *p;
    TRY(catalog_require_source(&e->catalog, s->name.text, s->name.pos, &sink, err));
    TRY(plan_query(&e->catalog, s->query, true, &p, err));
    TRY(fit_insert(&e->catalog, s, sink, p, &id, err));
    if (id && find_running(e, id)) return fail_sql(err, s->pos, "there is already a query %s", id);
    TRY(schedule_check(e, p, sink, err));
    return query_start(e, s, p, sink, id, &out->started, err);
}

/* Finds the source of a DROP or an ALTER, which must be of the kind that the statement says. */
static oriel_status find_target(engine *e, const statement *s, const source_def **out,
                                oriel_error *err) {
    TRY(catalog_require_source(&e->catalog, s->name.text, s->name.pos, out, err));
    if ((*out)->format.schema.is_table == s->is_table) return ORIEL_OK;
    return fail_sql(err, s->name.pos, "%s is a %s", (*out)->name, source_kind_name(*out));
}

static oriel_status check_unused(const engine *e, const source_def *source, oriel_error *err) {
    const query *creator = creator_of(e, source);
    for (size_t i = 0; i < e->schedule_count; i++) {
        const query *q = e->schedule[i];
        if (q == creator || !q->output || !(reads(q, source) || writes(q, source))) continue;
        return fail(err, ORIEL_INVALID_SQL, "%s cannot be dropped while query %s %s it",
                    source->name, q->info.id, reads(q, source) ? "reads" : "writes");
    }
    return ORIEL_OK;
}

static oriel_status check_topic_deletable(const catalog *c, const source_def *source,
                                          oriel_error *err) {
    if (source->is_read_only)
        return fail(err, ORIEL_INVALID_SQL, "%s is read-only, so its topic cannot be deleted",
                    source->name);
    for (size_t i = 0; i < c->source_count; i++)
        if (c->sources[i] != source && strcmp(c->sources[i]->topic, source->topic) == 0)
            return fail(err, ORIEL_INVALID_SQL, "topic %s cannot be deleted, as %s uses it too",
                        source->topic, c->sources[i]->name);
    return ORIEL_OK;
}

static oriel_status drop(engine *e, const statement *s, oriel_error *err) {
    catalog *c = &e->catalog;
    if (s->has_condition && !catalog_find_source(c, s->name.text)) return ORIEL_OK;
    const source_def *source;
    TRY(find_target(e, s, &source, err));
    TRY(check_unused(e, source, err));
    if (s->deletes_topic) TRY(check_topic_deletable(c, source, err));
    TRY(stop_creator(e, source, err));
    if (s->deletes_topic) TRY(catalog_put_topic(c, source->topic, NULL, err));
    return catalog_put_source(c, source->name, NULL, err);
}

static oriel_status alter(engine *e, const statement *s, oriel_error *err) {
    const source_def *old;
    source_def *altered;
    TRY(find_target(e, s, &old, err));
    TRY(define_altered(&e->catalog, s, old, &altered, err));
    return catalog_put_source(&e->catalog, altered->name, altered, err);
}

/* CREATE TYPE and DROP TYPE. */
static oriel_status put_type(engine *e, const statement *s, oriel_error *err) {
    bool exists = catalog_find_type(&e->catalog, s->name.text),
         creates = s->kind == STATEMENT_CREATE_TYPE;
    if (exists != creates)
        return catalog_put_type(&e->catalog, s->name.text, creates ? s->type : NULL, err);
    if (s->has_condition) return ORIEL_OK;
    return fail_sql(err, s->name.pos, "there is %s type named %s", exists ? "already a" : "no",
                    s->name.text);
}

static oriel_status terminate(engine *e, const statement *s, oriel_error *err) {
    if (!s->name.text) {
        while (e->schedule_count > 0) TRY(query_stop(e->schedule[0], err));
        return ORIEL_OK;
    }
    query *q = find_running(e, s->name.text);
    if (q) return query_stop(q, err);
    return fail_sql(err, s->name.pos, "there is no running query %s; SHOW QUERIES lists them",
                    s->name.text);
}

static oriel_status dispatch(engine *e, const statement *s, outcome *out, oriel_error *err) {
    switch (s->kind) {
    case STATEMENT_SELECT: return select_rows(e, s, out, err);
    case STATEMENT_CREATE:
    case STATEMENT_CREATE_AS: return create(e, s, out, err);
    case STATEMENT_INSERT_SELECT: return insert_select(e, s, out, err);
    case STATEMENT_INSERT_VALUES: return insert_values(e, s, err);
    case STATEMENT_DROP: return drop(e, s, err);
    case STATEMENT_ALTER: return alter(e, s, err);
    case STATEMENT_CREATE_TYPE:
    case STATEMENT_DROP_TYPE: return put_type(e, s, err);
    case STATEMENT_SET:
        return error_locate(setting_put(&e->catalog, s->name.text, s->text, err), err, s->name.pos);
    case STATEMENT_DEFINE: return catalog_put_variable(&e->catalog, s->name.text, s->text, err);
    case STATEMENT_TERMINATE: return terminate(e, s, err);
    case STATEMENT_PAUSE:
    case STATEMENT_RESUME:
        return fail_sql(
            err, s->pos,
            "a query over files cannot be paused, as nothing would keep its input meanwhile");
    case STATEMENT_PRINT:
        return fail_sql(
            err, s->pos,
            "PRINT needs a stored topic; to see one's records, use -o TOPIC=- --format records");
    default: return fail_sql(err, s->pos, "this statement cannot be used here");
    }
}

oriel_status engine_execute(engine *e, const statement *s, outcome *out, oriel_error *err) {
    *out = (outcome){0};
    oriel_status status = dispatch(e, s, out, err);
    TRY(arena_check(&e->arena, err));
    return error_locate(status, err, s->name.text ? s->name.pos : s->pos);
}
