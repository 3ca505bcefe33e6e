/* statements.c - Carries out a statement. All checks come first, so a refused one changes nothing.
 */
#include "base/text.h"
#include "base/time_zone.h"
#include "format/topic_schema.h"
#include "plan/definition.h"
#include "plan/settings.h"
#include "runtime/report.h"

/* What a statement would define and start. It is empty if IF NOT EXISTS leaves nothing to do. */
typedef struct proposal {
    definition definition; /* Of a CREATE. */
    plan *plan;
    const source_def *sink; /* What is created or inserted into. */
    const char *id;         /* The query's, if the statement gives one. */
} proposal;

/* Where a failure is shown that has no better place. */
static sql_pos place_of(const statement *s) {
    return s->name.text ? s->name.pos : s->pos;
}

static const sql_type *find_type(const void *c, const char *name) {
    return catalog_find_type(c, name);
}

static const char *find_variable(const void *c, const char *name) {
    return catalog_find_variable(c, name);
}

oriel_status engine_parse(engine *e, sql_script *script, const statement **out, oriel_error *err) {
    sql_names names = {find_type, find_variable, &e->catalog};
    statement *parsed = NULL;
    oriel_status status = sql_parse_next(script, &names, &e->arena, &parsed, err);
    TRY(arena_check(&e->arena, err));
    *out = parsed;
    return status;
}

/* `heir` is the plan that replaces the creator's, or NULL. */
static oriel_status stop_creator(engine *e, const source_def *source, const plan *heir,
                                 oriel_error *err) {
    query *creator = source ? query_that_makes(e, source->name) : NULL;
    if (creator && heir) TRY(query_bequeath(creator, heir, err));
    return creator ? query_stop(creator, err) : ORIEL_OK;
}

static oriel_status refuse_late_stream(const source_def *source, sql_pos at, oriel_error *err) {
    if (!source || !source->late_of) return ORIEL_OK;
    return fail_sql(err, at,
                    "%s is the stream on the LATE_TOPIC of %s, which declares and drops it",
                    source->name, source->late_of);
}

static oriel_status check_late_name(const catalog *c, const statement *s, const source_def *late,
                                    oriel_error *err) {
    const source_def *old = late ? catalog_find_source(c, late->name) : NULL;
    if (!old || old->late_of) return ORIEL_OK;
    return fail_sql(err, s->name.pos,
                    "LATE_TOPIC declares the stream %s, but there is already a %s of that name",
                    late->name, source_kind_name(old));
}

static oriel_status propose_create(engine *e, const statement *s, proposal *out, oriel_error *err) {
    const catalog *c = &e->catalog;
    const source_def *old = catalog_find_source(c, s->name.text);
    if (old && s->has_condition) return ORIEL_OK;
    TRY(refuse_late_stream(old, s->name.pos, err));
    if (old && !s->may_replace)
        return fail_sql(err, s->name.pos, "there is already a %s named %s", source_kind_name(old),
                        old->name);
    definition *d = &out->definition;
    if (s->query) TRY(plan_query(c, s->query, true, &out->plan, err));
    TRY(s->query ? define_sink(c, s, out->plan, d, err) : define_source(c, s, d, err));
    out->sink = d->source;
    TRY(check_late_name(c, s, d->source->late, err));
    return old ? check_replacement(old, d->source, err) : ORIEL_OK;
}

static oriel_status propose_insert(engine *e, const statement *s, proposal *out, oriel_error *err) {
    TRY(catalog_require_source(&e->catalog, s->name.text, s->name.pos, &out->sink, err));
    TRY(plan_query(&e->catalog, s->query, true, &out->plan, err));
    TRY(fit_insert(&e->catalog, s, out->sink, out->plan, &out->id, err));
    if (!out->id || !query_with_id(e, out->id)) return ORIEL_OK;
    return fail_sql(err, s->pos, "there is already a query %s", out->id);
}

/* Plans and checks a SELECT, a CREATE or an INSERT ... SELECT, and changes nothing. */
static oriel_status propose(engine *e, const statement *s, proposal *out, oriel_error *err) {
    *out = (proposal){0};
    if (s->kind == STATEMENT_SELECT)
        return plan_query(&e->catalog, s->query, false, &out->plan, err);
    TRY(s->kind == STATEMENT_INSERT_SELECT ? propose_insert(e, s, out, err)
                                           : propose_create(e, s, out, err));
    if (!out->plan) return ORIEL_OK;
    if (out->plan->late) TRY(schedule_check(e, out->plan, out->sink->late, err));
    return schedule_check(e, out->plan, out->sink, err);
}

static oriel_status define(engine *e, const definition *d, const plan *p, oriel_error *err) {
    catalog *c = &e->catalog;
    const source_def *old = catalog_find_source(c, d->source->name), *late = d->source->late;
    TRY(record_format_register(&d->source->format, &e->arena, err));
    if (d->late) TRY(record_format_register(&d->late->format, &e->arena, err));
    if (p) TRY(stop_creator(e, old, p, err));
    if (old && old->late) TRY(catalog_put_source(c, old->late->name, NULL, err));
    TRY(catalog_put_topic(c, d->topic.name, &d->topic, err));
    TRY(catalog_put_source(c, d->source->name, d->source, err));
    if (!late) return ORIEL_OK;
    TRY(catalog_put_topic(c, late->topic, &d->late_topic, err));
    return catalog_put_source(c, late->name, late, err);
}

static oriel_status carry_out(engine *e, const statement *s, outcome *out, oriel_error *err) {
    proposal p;
    TRY(propose(e, s, &p, err));
    if (p.definition.source) TRY(define(e, &p.definition, p.plan, err));
    if (!p.plan) return ORIEL_OK;
    query_title title;
    TRY(query_title_of(e, s, p.plan, p.sink, p.id, &title, err));
    return query_start(e, title, p.plan, p.sink, &out->started, err);
}

static oriel_status explain_statement(engine *e, const statement *s, report *out,
                                      oriel_error *err) {
    if (!s->query && s->kind != STATEMENT_CREATE)
        return fail_sql(err, s->pos,
                        "EXPLAIN takes SELECT, CREATE STREAM, CREATE TABLE, INSERT INTO ... SELECT "
                        "or the id of a query");
    proposal p;
    TRY(propose(e, s, &p, err));
    if (p.plan) return report_plan(e, p.plan, p.sink, out, err);
    if (p.sink) return report_definition(e, p.sink, out, err);
    out->text = arena_printf(&e->arena, "%s exists, so this would do nothing.\n", s->name.text);
    return ORIEL_OK;
}

static oriel_status explain(engine *e, const statement *s, report *out, oriel_error *err) {
    if (s->explained)
        return error_locate(explain_statement(e, s->explained, out, err), err,
                            place_of(s->explained));
    query *q;
    TRY(query_require(e, s->name, &q, err));
    return report_query(e, q, out, err);
}

/* Finds the source of a DROP or an ALTER, which must be of the kind that the statement says. */
static oriel_status find_target(engine *e, const statement *s, const source_def **out,
                                oriel_error *err) {
    TRY(catalog_require_source(&e->catalog, s->name.text, s->name.pos, out, err));
    if ((*out)->format.schema.is_table == s->is_table) return ORIEL_OK;
    return fail_sql(err, s->name.pos, "%s is a %s", (*out)->name, source_kind_name(*out));
}

static oriel_status check_unused(const engine *e, const source_def *source, oriel_error *err) {
    const query *creator = query_that_makes(e, source->late_of ? source->late_of : source->name);
    for (size_t i = 0; i < e->schedule_count; i++) {
        const query *q = e->schedule[i];
        if (q == creator || !q->info.sink ||
            !(query_reads_source(q, source) || query_writes_source(q, source)))
            continue;
        return fail(err, ORIEL_INVALID_SQL, "%s cannot be dropped while query %s %s it",
                    source->name, q->info.id, query_reads_source(q, source) ? "reads" : "writes");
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
    TRY(refuse_late_stream(source, s->name.pos, err));
    TRY(check_unused(e, source, err));
    if (source->late) TRY(check_unused(e, source->late, err));
    if (s->deletes_topic) TRY(check_topic_deletable(c, source, err));
    if (s->deletes_topic) TRY(record_format_delete_subjects(&source->format, err));
    TRY(stop_creator(e, source, NULL, err));
    if (s->deletes_topic) TRY(catalog_put_topic(c, source->topic, NULL, err));
    if (source->late) TRY(catalog_put_source(c, source->late->name, NULL, err));
    return catalog_put_source(c, source->name, NULL, err);
}

static oriel_status alter(engine *e, const statement *s, oriel_error *err) {
    const source_def *old;
    source_def *altered;
    TRY(find_target(e, s, &old, err));
    TRY(define_altered(&e->catalog, s, old, &altered, err));
    TRY(record_format_register(&altered->format, &e->arena, err));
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
    query *q;
    TRY(query_require(e, s->name, &q, err));
    return query_stop(q, err);
}

static oriel_status dispatch(engine *e, const statement *s, outcome *out, oriel_error *err) {
    switch (s->kind) {
    case STATEMENT_SELECT:
    case STATEMENT_CREATE:
    case STATEMENT_CREATE_AS:
    case STATEMENT_INSERT_SELECT: return carry_out(e, s, out, err);
    case STATEMENT_INSERT_VALUES: return insert_values(e, s, err);
    case STATEMENT_DROP: return drop(e, s, err);
    case STATEMENT_ALTER: return alter(e, s, err);
    case STATEMENT_CREATE_TYPE:
    case STATEMENT_DROP_TYPE: return put_type(e, s, err);
    case STATEMENT_SET:
        return error_locate(setting_put(&e->catalog, s->name.text, s->text, err), err, s->name.pos);
    case STATEMENT_DEFINE: return catalog_put_variable(&e->catalog, s->name.text, s->text, err);
    case STATEMENT_TERMINATE: return terminate(e, s, err);
    case STATEMENT_SHOW: return report_show(e, s, &out->report, err);
    case STATEMENT_DESCRIBE: return report_describe(e, s, &out->report, err);
    case STATEMENT_DESCRIBE_FUNCTION: return report_function(e, s->name.text, &out->report, err);
    case STATEMENT_EXPLAIN: return explain(e, s, &out->report, err);
    case STATEMENT_PAUSE:
    case STATEMENT_RESUME:
        return fail_sql(
            err, s->pos,
            "a query over files cannot be paused, as nothing would keep its input meanwhile");
    case STATEMENT_PRINT:
        return fail_sql(
            err, s->pos,
            "PRINT needs a stored topic; to see one's records, use -o TOPIC=- --format records");
    case STATEMENT_ADVANCE_CLOCK:
        if (e->options.has_manual_clock) return engine_advance_clock(e, s->span.ms, err);
        return fail_sql(err, s->pos, "ADVANCE CLOCK is only for `oriel test`");
    case STATEMENT_ASSERT_SCHEMA:
        return fail_sql(err, s->pos, "ASSERT SCHEMA is only for a request to a server");
    case STATEMENT_ASSERT_TOPIC:
        return fail_sql(err, s->pos,
                        "ASSERT TOPIC is only for `oriel test` or a request to a server");
    case STATEMENT_ASSERT_SOURCE:
    case STATEMENT_ASSERT_VALUES:
    case STATEMENT_ASSERT_TOMBSTONE:
        return fail_sql(err, s->pos, "this kind of ASSERT is only for `oriel test`");
    default: return fail_sql(err, s->pos, "this statement cannot be used here");
    }
}

oriel_status engine_execute(engine *e, const statement *s, outcome *out, oriel_error *err) {
    *out = (outcome){0};
    oriel_status status = dispatch(e, s, out, err);
    e->arena.exhausted |= time_zone_lacked_memory();
    TRY(arena_check(&e->arena, err));
    return error_locate(status, err, place_of(s));
}
