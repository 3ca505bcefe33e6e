/* work_list.h - All the work on the embedded log, with writers before their readers.
 *
 * A wave finds out when a moment's records have had all their effects. It goes down the list, and
 * waits at each work until that has committed what its topics held when the wave got there. So it
 * ends, however fast more is appended. */
#pragma once

#include "server/local/local_work.h"

/* A zeroed one is empty. */
typedef struct work_list {
    local_work *first;
    bool is_in_order;
    uint64_t waves_begun, waves_ended;
    local_work *crest; /* Where the wave is waiting, if one is under way. */
} work_list;

void work_list_add(work_list *list, local_work *w);
void work_list_remove(work_list *list, local_work *w);

/* Gives each work its share, and moves waves on until `wanted_waves` have ended. */
void work_list_step(work_list *list, uint64_t wanted_waves, int64_t *sleep_ms);

/* The least committed time of the healthy writers of a topic that have an idle timeout, or
 * INT64_MAX if there are none. */
int64_t work_list_given_ms(const work_list *list, const char *topic_name);
