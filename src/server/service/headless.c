/* headless.c - State is named after its query alone, so the file can be edited and reordered. No
 * command records where a query began, so one with nothing stored reads its topics whole. */
#include "server/service/headless.h"

#include "base/text.h"
#include "server/service/command.h"
#include "server/service/duty.h"
#include "server/service/topics.h"

static oriel_status check_kind(const statement *s, oriel_error *err) {
    bool defines = s->kind == STATEMENT_CREATE || s->kind == STATEMENT_CREATE_AS ||
                   s->kind == STATEMENT_INSERT_SELECT || s->kind == STATEMENT_CREATE_TYPE;
    if (defines || s->kind == STATEMENT_SET || s->kind == STATEMENT_DEFINE) return ORIEL_OK;
    return fail_sql(err, s->pos,
                    "a file of queries is run at every start, so it can hold only CREATE, INSERT "
                    "INTO ... SELECT, SET and DEFINE");
}

static oriel_status provide_topics(service *s, const source_def *source, oriel_error *err) {
    catalog *c = &s->definitions->engine->catalog;
    command made = {0};
    TRY(topic_check(s, c, source, CHECK_AND_MAKE, &made.partitions, err));
    TRY(command_note_partitions(&made, c, source, err));
    return source->late ? provide_topics(s, source->late, err) : ORIEL_OK;
}

static oriel_status load_statement(service *s, const statement *parsed, oriel_error *err) {
    engine *e = s->definitions->engine;
    const source_def *before = catalog_find_source(&e->catalog, parsed->name.text);
    outcome result;
    TRY(command_execute(e, &s->registry.link.base, parsed, &result, err));
    const source_def *source = catalog_find_source(&e->catalog, parsed->name.text);
    if (before && source != before)
        return fail_sql(err, parsed->name.pos, "this file has defined %s already", source->name);
    if (source != before) TRY(error_locate(provide_topics(s, source, err), err, parsed->name.pos));
    for (size_t i = 0; result.started && i < result.started->plan->warning_count; i++) {
        const plan_warning *w = &result.started->plan->warnings[i];
        service_warn(s, "%s:%d: %s", s->options.queries_name, w->pos.line, w->message);
    }
    return duties_follow(s, parsed, result.started, &(duty_origin){.generation = ""}, err);
}

static oriel_status reset(service *s, const char *name, oriel_error *err) {
    bool is_known = false;
    for (size_t i = 0; i < s->duty_count; i++) {
        const duty *d = s->duties[i];
        if (!text_is(slice_of(name), d->table ? d->table->name : d->order.state_name)) continue;
        is_known = true;
        TRY(s->platform->class->forget_work(s->platform, d->order.state_name, err));
    }
    return is_known ? ORIEL_OK : fail(err, ORIEL_MISUSE, "there is no query %s to reset", name);
}

oriel_status headless_load(service *s, oriel_error *err) {
    sql_script script = sql_script_of(s->options.queries);
    s->registry.is_patient = true;
    for (;;) {
        const statement *parsed;
        TRY(engine_parse(s->definitions->engine, &script, &parsed, err));
        if (!parsed) break;
        TRY(check_kind(parsed, err));
        TRY(load_statement(s, parsed, err));
    }
    s->registry.is_patient = false;
    for (size_t i = 0; i < s->options.reset_count; i++) TRY(reset(s, s->options.resets[i], err));
    return command_leave_context(&s->definitions->engine->catalog, err);
}
