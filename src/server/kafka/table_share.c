/* table_share.c - A member's label is a hash, "@" and its URL. The group gives partitions out in
 * the order of the labels, and without the hash the same server would get the first of every table.
 */
#include "server/kafka/table_share.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/hash.h"
#include "io/clock.h"
#include "runtime/kafka/job.h"

enum { RETRY_PAUSE_MS = 200 };

/* It has copies of all that it needs, since its asker may not wait for it. */
struct inquiry {
    errand errand;
    arena arena;
    admin *admin;
    const char *topic, *group_name;
    int partition_count;
    bool is_abandoned;

    allotment allotment;
    const char **labels;
    oriel_status status;
    oriel_error error;
};

static void drop_inquiry(inquiry *q) {
    if (!q) return;
    q->is_abandoned = true;
    if (q->errand.is_out) return;
    arena_release(&q->arena);
    free(q);
}

static oriel_status inquire(inquiry *q, oriel_error *err) {
    TRY(admin_find_owners(q->admin, q->group_name, q->partition_count, &q->arena, &q->labels, err));
    return admin_all_offsets(q->admin, q->topic, q->partition_count, q->allotment.ranges, err);
}

static void run_inquiry(errand *self) {
    inquiry *q = (inquiry *)self;
    q->status = inquire(q, &q->error);
}

static void finish_inquiry(errand *self) {
    inquiry *q = (inquiry *)self;
    if (q->is_abandoned) drop_inquiry(q);
}

static oriel_status note_own_partitions(const table_share *s, bool *is_own, oriel_error *err) {
    for (size_t i = 0; i < group_partition_count(s->group); i++) {
        int partition = group_partition(s->group, i);
        if (partition >= s->partition_count)
            return fail(err, ORIEL_FAILED, "topic %s has got more partitions", s->topic);
        is_own[partition] = true;
    }
    return ORIEL_OK;
}

static oriel_status ask(table_share *s, oriel_error *err) {
    inquiry *q = s->asked = malloc(sizeof *q);
    if (!q) return fail_nomem(err);
    *q = (inquiry){.errand = {.run = run_inquiry, .finish = finish_inquiry},
                   .admin = s->link->admin,
                   .partition_count = s->partition_count};
    size_t count = (size_t)s->partition_count;
    q->topic = arena_text(&q->arena, slice_of(s->topic));
    q->group_name = arena_text(&q->arena, slice_of(s->group_name));
    TRY(arena_check(&q->arena, err));
    TRY(ALLOCATE(&q->arena, q->allotment.is_own, count, err));
    TRY(ALLOCATE(&q->arena, q->allotment.urls, count, err));
    TRY(ALLOCATE(&q->arena, q->allotment.ranges, count, err));
    TRY(note_own_partitions(s, q->allotment.is_own, err));
    errand_send(&s->link->errands, &q->errand);
    return ORIEL_OK;
}

static void read_labels(const table_share *s, inquiry *q) {
    bool has_twin = false;
    for (int p = 0; p < s->partition_count; p++) {
        const char *mark = q->labels[p] ? strchr(q->labels[p], '@') : NULL;
        if (!mark || q->allotment.is_own[p]) continue;
        if (strcmp(q->labels[p], s->label) == 0)
            has_twin = true;
        else
            q->allotment.urls[p] = mark + 1;
    }
    if (has_twin)
        link_warn(
            s->link,
            "another server also says that it is at %s, so this one cannot ask it about topic "
            "%s; give each its own ksql.advertised.listener",
            s->link->platform->options.advertised_url, s->topic);
}

static oriel_status take_answer(table_share *s, bool *has_changed, oriel_error *err) {
    inquiry *q = s->asked;
    oriel_status status = q->status;
    s->asked = NULL;
    if (status != ORIEL_OK) {
        *err = q->error;
        drop_inquiry(q);
        s->next_try_ms = monotonic_ms() + RETRY_PAUSE_MS;
        return status == ORIEL_UNAVAILABLE ? ORIEL_OK : status;
    }
    read_labels(s, q);
    drop_inquiry(s->answered);
    s->answered = q;
    s->is_in_doubt = false;
    *has_changed = true;
    return ORIEL_OK;
}

oriel_status table_share_poll(table_share *s, bool *has_changed, oriel_error *err) {
    group_event event;
    TRY(group_poll(s->group, &event, err));
    if (event != GROUP_UNCHANGED) {
        drop_inquiry(s->asked);
        s->asked = NULL;
        s->is_in_doubt = event == GROUP_ASSIGNED;
    }
    if (s->asked) return s->asked->errand.is_out ? ORIEL_OK : take_answer(s, has_changed, err);
    bool can_ask = s->link->platform->is_healthy && monotonic_ms() >= s->next_try_ms;
    return s->is_in_doubt && can_ask ? ask(s, err) : ORIEL_OK;
}

const allotment *table_share_allotment(const table_share *s) {
    return s->answered ? &s->answered->allotment : NULL;
}

oriel_status table_share_open(table_share *s, const char *state_name, oriel_error *err) {
    const platform_options *given = &s->link->platform->options;
    TRY(job_group_name(given->settings, state_name, &s->arena, &s->group_name, err));
    uint64_t rank =
        hash_bytes(slice_of(given->advertised_url), hash_bytes(slice_of(s->group_name), 0));
    s->label = arena_printf(&s->arena, "oriel-%016" PRIx64 "@%s", rank, given->advertised_url);
    TRY(arena_check(&s->arena, err));
    kafka_options options = link_client_options(s->link);
    group_options own = {s->group_name, s->topic, s->label, .is_impatient = true};
    return group_join(&options, own, &s->group, err);
}

void table_share_close(table_share *s) {
    link_drop_group(s->link, s->group);
    drop_inquiry(s->asked);
    drop_inquiry(s->answered);
    arena_release(&s->arena);
}
