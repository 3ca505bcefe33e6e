/* engine_fork.c - A scratch copy of an engine's definitions, in which statements can be tried. */
#include "runtime/topology.h"

oriel_status engine_fork(const engine *parent, engine **out, oriel_error *err) {
    TRY(engine_new(&parent->options, out, err));
    engine *fork = *out;
    return catalog_copy(&parent->catalog, &fork->arena, &fork->catalog, err);
}

oriel_status engine_adopt_queries(engine *fork, const engine *parent, oriel_error *err) {
    fork->queries_left_out =
        parent->queries_left_out + parent->query_count - parent->schedule_count;
    for (size_t i = 0; i < parent->query_count; i++) {
        const query_info *info = &parent->queries[i]->info;
        query_title title = {.id = info->id, .name = info->name, .sql = info->sql};
        query *copy;
        if (parent->queries[i]->task)
            TRY(query_add(fork, title, info->plan, info->sink, &copy, err));
    }
    return schedule_update(fork, err);
}
