/* writers.c - A look at a writer is an errand, and wakes the readers when it is back. They then ask
 * again, which keeps the looks coming. */
#include "server/kafka/writers.h"

#include <stdlib.h>

#include "io/clock.h"
#include "plan/stages.h"

/* All that the writer wrote before that time lies before those ends. */
typedef struct finding {
    int64_t time_ms;
    offset_range *ranges;
} finding;

struct known_writer {
    errand look;
    writer_def def; /* But for its partitions. */
    const char *sink_topic;

    arena arena; /* Down to `found`, these are the look's while it is out. */
    writer_def surveyed;
    writer_survey survey;
    int sink_partition_count;
    finding found;

    finding latest;
    int latest_count; /* Of its ranges. */
    bool is_wanted, is_forgotten;
    int64_t next_look_ms;
    known_writer *next;
};

static void free_writer(known_writer *w) {
    arena_release(&w->arena);
    free(w);
}

static oriel_status begin_survey(known_writer *w, oriel_error *err) {
    int count;
    w->surveyed = w->def;
    TRY(admin_require_partitions(w->survey.admin, w->def.topic, &w->surveyed.partition_count, err));
    TRY(admin_require_partitions(w->survey.admin, w->sink_topic, &count, err));
    TRY(ALLOCATE(&w->arena, w->found.ranges, (size_t)count, err));
    TRY(ALLOCATE(&w->arena, w->latest.ranges, (size_t)count, err));
    TRY(writer_survey_open(&w->survey, &w->arena, err));
    w->sink_partition_count = count;
    return ORIEL_OK;
}

static oriel_status look(known_writer *w, oriel_error *err) {
    if (!w->sink_partition_count) TRY(begin_survey(w, err));
    int64_t least_ms;
    TRY(writer_survey_take(&w->survey, &least_ms, err));
    if (least_ms <= w->found.time_ms) return ORIEL_OK;
    TRY(admin_all_offsets(w->survey.admin, w->sink_topic, w->sink_partition_count, w->found.ranges,
                          err));
    w->found.time_ms = least_ms;
    return ORIEL_OK;
}

/* A look that fails costs only time. */
static void run_look(errand *self) {
    oriel_error ignored;
    look((known_writer *)self, &ignored);
}

static void finish_look(errand *self) {
    known_writer *w = (known_writer *)self;
    if (w->is_forgotten) {
        free_writer(w);
        return;
    }
    w->next_look_ms = monotonic_ms() + writer_survey_interval_ms(&w->survey);
    if (w->found.time_ms <= w->latest.time_ms) return;
    w->latest.time_ms = w->found.time_ms;
    w->latest_count = w->sink_partition_count;
    memcpy(w->latest.ranges, w->found.ranges, (size_t)w->latest_count * sizeof *w->found.ranges);
}

static oriel_status describe(known_writer *w, const work_order *order, const char *group_name,
                             oriel_error *err) {
    arena *a = &w->arena;
    staged_plan staged;
    TRY(plan_cut(order->plan, a, &staged, err));
    const source_def *first_input = staged.stages[0].inputs[0]->source.def;
    w->def = (writer_def){.sink_name = arena_text(a, slice_of(order->sink->name)),
                          .group = arena_text(a, slice_of(group_name)),
                          .topic = arena_text(a, slice_of(first_input->topic))};
    w->sink_topic = arena_text(a, slice_of(order->sink->topic));
    return arena_check(a, err);
}

oriel_status writers_add(writer_list *list, const work_order *order, const char *group_name,
                         oriel_error *err) {
    if (!order->sink->follows_writer || order->sink->sql != order->sql) return ORIEL_OK;
    known_writer *w = malloc(sizeof *w);
    if (!w) return fail_nomem(err);
    *w = (known_writer){.look = {.run = run_look, .finish = finish_look},
                        .survey = {.writer = &w->surveyed, .admin = list->link->admin},
                        .found.time_ms = -1,
                        .latest.time_ms = -1};
    oriel_status status = describe(w, order, group_name, err);
    if (status != ORIEL_OK) {
        free_writer(w);
        return status;
    }
    writers_forget(list, group_name);
    w->next = list->first;
    list->first = w;
    return ORIEL_OK;
}

void writers_forget(writer_list *list, const char *group_name) {
    for (known_writer **place = &list->first, *w; (w = *place);) {
        if (group_name && strcmp(w->def.group, group_name) != 0) {
            place = &w->next;
            continue;
        }
        *place = w->next;
        w->is_forgotten = true;
        if (!w->look.is_out) free_writer(w);
    }
}

static known_writer *writer_of(const writer_list *list, const source_def *source) {
    for (known_writer *w = list->first; w && source->follows_writer; w = w->next)
        if (strcmp(w->def.sink_name, source->name) == 0) return w;
    return NULL;
}

oriel_status writers_introduce(writer_list *list, const plan *p, cluster *c, oriel_error *err) {
    for (size_t i = 0; p->follows_writers && i < p->source_count; i++) {
        const source_def *source = p->sources[i]->source.def;
        const known_writer *w = writer_of(list, source);
        if (!w) continue;
        writer_def copy = {.sink_name = source->name,
                           .group = arena_text(&c->arena, slice_of(w->def.group)),
                           .topic = arena_text(&c->arena, slice_of(w->def.topic))};
        TRY(arena_check(&c->arena, err));
        TRY(admin_require_partitions(c->admin, copy.topic, &copy.partition_count, err));
        TRY(APPEND(&c->arena, c->writers, c->writer_count, copy, err));
    }
    return ORIEL_OK;
}

int64_t writers_promised_ms(writer_list *list, const inlet *in, promise *own) {
    known_writer *w = writer_of(list, in->source);
    if (!w) return INT64_MAX;
    w->is_wanted = true;
    promise_update(own, in);
    if (promise_is_settled(own) && w->latest.time_ms > own->kept_ms &&
        in->partition < w->latest_count) {
        own->next_ms = w->latest.time_ms;
        own->next_offset = w->latest.ranges[in->partition].end;
        promise_update(own, in);
    }
    return own->kept_ms;
}

void writers_tick(writer_list *list) {
    for (known_writer *w = list->first; w && list->link->platform->is_healthy; w = w->next) {
        if (!w->is_wanted || w->look.is_out || monotonic_ms() < w->next_look_ms) continue;
        w->is_wanted = false;
        errand_send(&list->link->errands, &w->look);
    }
}
