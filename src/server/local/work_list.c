/* work_list.c - The order of starting is not enough: an INSERT INTO, or a query that is resumed,
 * starts after the readers of its topic. */
#include "server/local/work_list.h"

static local_work **link_to(work_list *list, const local_work *w) {
    local_work **link = &list->first;
    while (*link != w) link = &(*link)->next;
    return link;
}

void work_list_add(work_list *list, local_work *w) {
    for (const local_work *other = list->first; other; other = other->next)
        if (local_work_follows(other, w)) list->is_in_order = false;
    *link_to(list, NULL) = w;
}

static void move_crest(work_list *list, local_work *w) {
    list->crest = w;
    if (w)
        local_work_set_goal(w);
    else
        list->waves_ended = list->waves_begun;
}

void work_list_remove(work_list *list, local_work *w) {
    if (list->crest == w) move_crest(list, w->next);
    *link_to(list, w) = w->next;
}

static bool follows_any(const local_work *w, const local_work *others) {
    while (others && !local_work_follows(w, others)) others = others->next;
    return others != NULL;
}

/* The link to the first that follows none of the rest. In a cycle, any will do. */
static local_work **find_leader(local_work **rest) {
    for (local_work **link = rest; *link; link = &(*link)->next)
        if (!follows_any(*link, *rest)) return link;
    return rest;
}

static void put_in_order(work_list *list) {
    for (local_work **rest = &list->first; *rest; rest = &(*rest)->next) {
        local_work **link = find_leader(rest), *leader = *link;
        *link = leader->next;
        leader->next = *rest;
        *rest = leader;
    }
    list->is_in_order = true;
    if (list->crest) move_crest(list, list->first);
}

void work_list_step(work_list *list, uint64_t wanted_waves, int64_t *sleep_ms) {
    if (!list->is_in_order) put_in_order(list);
    if (!list->crest && list->waves_ended < wanted_waves) {
        list->waves_begun++;
        move_crest(list, list->first);
    }
    for (local_work *w = list->first; w; w = w->next) {
        local_work_step(w, sleep_ms);
        if (list->crest == w && local_work_reach_goal(w)) move_crest(list, w->next);
        local_work_announce_more(w);
    }
    if (!list->crest && list->waves_ended < wanted_waves) *sleep_ms = 0;
}

int64_t work_list_given_ms(const work_list *list, const char *topic_name) {
    int64_t least_ms = INT64_MAX;
    for (const local_work *w = list->first; w; w = w->next)
        if (w->failure == ORIEL_OK && w->base.order->plan->idle_timeout_ms &&
            local_work_writes(w, topic_name))
            least_ms = MIN(least_ms, w->given_ms);
    return least_ms;
}
