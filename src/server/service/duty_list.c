/* duty_list.c - Keeps the list of duties in step with the catalog. It starts and stops nothing. */
#include <stdlib.h>

#include "base/text.h"
#include "server/service/duty.h"
#include "server/service/processing_log.h"

duty *duty_of_query(const service *s, const char *id) {
    for (size_t i = 0; i < s->duty_count; i++) {
        duty *d = s->duties[i];
        if (d->fate == DUTY_WANTED && !d->table && text_is(slice_of(id), d->order.id)) return d;
    }
    return NULL;
}

duty *duty_of_table(const service *s, const char *name) {
    for (size_t i = 0; i < s->duty_count; i++) {
        duty *d = s->duties[i];
        if (d->fate == DUTY_WANTED && d->table && strcmp(d->table->name, name) == 0) return d;
    }
    return NULL;
}

static void log_notice(void *context, const notice *n) {
    const duty *d = context;
    processing_log_notice(d->service, d->order.id, d->order.plan, n);
}

static oriel_status add_duty(service *s, const char *stem, const duty_origin *origin, duty **out,
                             oriel_error *err) {
    arena *a = &s->definitions->engine->arena;
    TRY(ALLOCATE(a, *out, 1, err));
    **out = (duty){.service = s,
                   .order = {.state_name = arena_printf(a, "%s%s", stem, origin->generation),
                             .starts = origin->starts,
                             .start_count = origin->start_count,
                             .on_notice = log_notice,
                             .context = *out},
                   .properties = origin->properties,
                   .figures.stream_time_ms = -1};
    TRY(arena_check(a, err));
    duty **longer = realloc(s->duties, (s->duty_count + 1) * sizeof(duty *));
    if (!longer) return fail_nomem(err);
    s->duties = longer;
    s->duties[s->duty_count++] = *out;
    return ORIEL_OK;
}

static bool is_in_catalog(const service *s, const duty *d) {
    if (d->table) return catalog_find_source(service_catalog(s), d->table->name) == d->table;
    const query *q = query_with_id(s->definitions->engine, d->order.id);
    return q && q->plan == d->order.plan;
}

/* They are copied, so that the statement that is replaced can be freed. */
static oriel_status inherit_starts(duty *heir, const duty *replaced, oriel_error *err) {
    arena *a = &heir->service->definitions->engine->arena;
    position *starts;
    TRY(ALLOCATE(a, starts, replaced->order.start_count, err));
    for (size_t i = 0; i < replaced->order.start_count; i++) {
        starts[i] = replaced->order.starts[i];
        starts[i].topic = arena_text(a, slice_of(starts[i].topic));
    }
    heir->order.starts = starts;
    heir->order.start_count = replaced->order.start_count;
    return arena_check(a, err);
}

static duty *find_replaced(const service *s, const query *heir) {
    for (size_t i = 0; i < s->duty_count; i++) {
        duty *d = s->duties[i];
        bool makes_sink = !d->table && d->order.sink->sql == d->order.sql &&
                          strcmp(d->order.sink->name, heir->info.sink->name) == 0;
        if (d->fate == DUTY_WANTED && makes_sink && !is_in_catalog(s, d)) return d;
    }
    return NULL;
}

static oriel_status add_query(service *s, const query *q, const duty_origin *origin,
                              oriel_error *err) {
    duty *replaced = find_replaced(s, q), *d;
    TRY(add_duty(s, q->info.name, origin, &d, err));
    d->order.id = q->info.id;
    d->order.sql = q->info.sql;
    d->order.plan = q->plan;
    d->order.sink = q->info.sink;
    if (!replaced) return ORIEL_OK;
    replaced->fate = DUTY_ENDED;
    d->is_paused = replaced->is_paused;
    d->order.state_name =
        arena_text(&s->definitions->engine->arena, slice_of(replaced->order.state_name));
    return d->order.state_name ? inherit_starts(d, replaced, err) : fail_nomem(err);
}

/* The view of a table that has been replaced is made anew, from where the old one began. */
static oriel_status add_view(service *s, const source_def *table, const duty_origin *origin,
                             oriel_error *err) {
    const duty *replaced = duty_of_table(s, table->name);
    plan *p;
    duty *d;
    const char *id = arena_printf(&s->definitions->engine->arena, "%s-view", table->name);
    TRY(id ? plan_materialize(service_catalog(s), table, 0, &p, err) : fail_nomem(err));
    TRY(add_duty(s, id, origin, &d, err));
    d->table = table;
    d->order.id = id;
    d->order.sql = table->sql;
    d->order.plan = p;
    return replaced ? inherit_starts(d, replaced, err) : ORIEL_OK;
}

static bool needs_view(const service *s, const source_def *source) {
    if (!source->format.schema.is_table || !(source->is_derived || source->is_read_only))
        return false;
    const duty *view = duty_of_table(s, source->name);
    return !view || view->table != source;
}

/* The server that took a command has removed what it dropped before it took the next. So of the
 * duties that never ran here, only those that the last command dropped can have state left. */
static void drop_those_gone(service *s) {
    size_t kept_count = 0;
    for (size_t i = 0; i < s->duty_count; i++) {
        duty *d = s->duties[i];
        if (d->fate != DUTY_WANTED && d->start_ms == 0) continue;
        if (d->fate == DUTY_WANTED && !is_in_catalog(s, d)) d->fate = DUTY_DROPPED;
        s->duties[kept_count++] = d;
    }
    s->duty_count = kept_count;
}

oriel_status duties_follow(service *s, const statement *executed, const query *started,
                           const duty_origin *origin, oriel_error *err) {
    s->are_duties_stale = true;
    if (started) TRY(add_query(s, started, origin, err));
    const char *name = executed->name.text;
    const source_def *named = name ? catalog_find_source(service_catalog(s), name) : NULL;
    if (named && needs_view(s, named)) TRY(add_view(s, named, origin, err));
    drop_those_gone(s);
    return ORIEL_OK;
}

void duties_pause(service *s, const query *q, bool is_paused) {
    s->are_duties_stale = true;
    for (size_t i = 0; i < s->duty_count; i++) {
        duty *d = s->duties[i];
        if (!d->table && (!q || d->order.plan == q->plan)) d->is_paused = is_paused;
    }
}
