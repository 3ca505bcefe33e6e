/* query_name.c - The name by which a query finds its state again. Unlike its id, it does not change
 * when statements are added, removed or moved, unless two queries have to be told apart. */
#include "base/text.h"
#include "runtime/topology.h"

query *query_named(const engine *e, const char *name) {
    for (size_t i = 0; i < e->schedule_count; i++)
        if (text_is(slice_of(name), e->schedule[i]->info.name)) return e->schedule[i];
    return NULL;
}

static void append_stem(buffer *out, const statement *s, const query *q, const char *given_id) {
    const source_def *sink = q->info.sink;
    if (given_id || s->kind == STATEMENT_CREATE_AS) {
        buffer_append_text(out, given_id ? given_id : sink->name);
        return;
    }
    buffer_printf(out, "%s-from", sink ? sink->name : "select");
    for (size_t i = 0; i < q->plan->source_count; i++)
        buffer_printf(out, "-%s", q->plan->sources[i]->source.def->name);
}

oriel_status query_choose_name(query *q, const statement *s, const char *given_id,
                               oriel_error *err) {
    buffer name = buffer_in(&q->engine->arena);
    append_stem(&name, s, q, given_id);
    size_t stem_size = name.size;
    for (int number = 2; !name.exhausted && query_named(q->engine, buffer_text(&name)); number++) {
        name.size = stem_size;
        buffer_printf(&name, "-%d", number);
    }
    q->is_named_by_order = name.size > stem_size;
    q->info.name = buffer_text(&name);
    return buffer_check(&name, err);
}
