/* query_name.c - The name by which a query finds its state again. Unlike its id, it does not change
 * when statements are added, removed or moved, unless two queries have to be told apart. */
#include "base/text.h"
#include "runtime/topology.h"

query *query_named(const engine *e, const char *name) {
    for (size_t i = 0; i < e->schedule_count; i++)
        if (text_is(slice_of(name), e->schedule[i]->info.name)) return e->schedule[i];
    return NULL;
}

query *query_with_id(const engine *e, const char *id) {
    for (size_t i = 0; i < e->schedule_count; i++)
        if (text_is(slice_of(id), e->schedule[i]->info.id)) return e->schedule[i];
    return NULL;
}

oriel_status query_require(const engine *e, ast_name id, query **out, oriel_error *err) {
    *out = query_with_id(e, id.text);
    if (*out) return ORIEL_OK;
    return fail_sql(err, id.pos, "there is no running query %s; SHOW QUERIES lists them", id.text);
}

static const char *make_id(engine *e, const statement *s, const plan *p) {
    size_t number = e->queries_left_out + e->query_count + 1;
    if (s->kind == STATEMENT_INSERT_SELECT)
        return arena_printf(&e->arena, "INSERTQUERY_%zu", number);
    if (s->kind == STATEMENT_SELECT)
        return arena_printf(&e->arena, "transient_%s_%zu", p->sources[0]->source.def->name, number);
    return arena_printf(&e->arena, "%s_%s_%zu", s->is_table ? "CTAS" : "CSAS", s->name.text,
                        number);
}

static void append_stem(buffer *out, const statement *s, const plan *p, const source_def *sink) {
    if (s->kind == STATEMENT_CREATE_AS) {
        buffer_append_text(out, sink->name);
        return;
    }
    buffer_printf(out, "%s-from", sink ? sink->name : "select");
    for (size_t i = 0; i < p->source_count; i++)
        buffer_printf(out, "-%s", p->sources[i]->source.def->name);
}

oriel_status query_title_of(engine *e, const statement *s, const plan *p, const source_def *sink,
                            const char *given_id, query_title *out, oriel_error *err) {
    *out = (query_title){.id = given_id, .name = given_id, .sql = s->sql};
    if (given_id) return ORIEL_OK;
    buffer stem = buffer_in(&e->arena);
    append_stem(&stem, s, p, sink);
    out->name = buffer_text(&stem);
    out->id = make_id(e, s, p);
    return arena_check(&e->arena, err);
}

oriel_status query_take_title(query *q, query_title title, oriel_error *err) {
    arena *a = &q->engine->arena;
    const char *name = title.name;
    for (int number = 2; name && query_named(q->engine, name); number++)
        name = arena_printf(a, "%s-%d", title.name, number);
    q->is_named_by_order = name != title.name;
    q->info.name = name;
    q->info.id = title.id ? title.id : arena_printf(a, "%s_%zu", title.name, q->number);
    return arena_check(a, err);
}
