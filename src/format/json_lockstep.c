/* json_lockstep.c - The loops that most JSON goes through: one member of many payloads at a time.
 * Each is instantiated for what the member is expected to hold, and for each kernel. */
#include "format/json_lockstep.h"

#include "format/json_plain.h"

NEVER_INLINE const char *json_lockstep_read_other(const json_lockstep *step,
                                                  const json_target *target, lane l) {
    json_cursor c = {l.at, json_cursor_on(step->payloads[l.row]).end};
    value unwanted, *out = target->is_wanted ? &target->column[l.row] : &unwanted;
    return step->read_value(step->reader, target, c, 1, out);
}

/* Moves each lane past `opener`, which is a brace or a comma, and past the member. */
static ALWAYS_INLINE void read_member(const json_lockstep *step, const known_member *member,
                                      char opener, json_expectation expected, lane_group *group,
                                      cpu_features cpu) {
    char lead[SCAN_PREFIX_BYTES] = {opener};
    memcpy(lead + 1, member->lead, sizeof lead - 1);
    size_t lead_size = member->lead_size + 1;
    const json_target target = *member->target; /* A copy, which no store to a column can change. */
    lane *end = group->live_end;
    for (lane *l = group->lanes; l < end;) {
        const char *next = NULL;
        if (LIKELY(scan_has_prefix(l->at, lead, lead_size, cpu))) {
            lane on_value = {l->at + lead_size, l->row};
            next = json_read_plain(&target, expected, on_value, cpu);
            if (UNLIKELY(!next)) next = json_lockstep_read_other(step, member->target, on_value);
        }
        if (LIKELY(next))
            (l++)->at = next;
        else
            end = lanes_drop(l, end);
    }
    group->live_end = end;
}

static ALWAYS_INLINE void read_closers(const json_lockstep *step, lane_group *group) {
    lane *end = group->live_end;
    for (lane *l = group->lanes; l < end;) {
        json_cursor c = {l->at, json_cursor_on(step->payloads[l->row]).end};
        if (LIKELY(json_take(&c, '}') && json_take_end(&c)))
            l++;
        else
            end = lanes_drop(l, end);
    }
    group->live_end = end;
}

static ALWAYS_INLINE void read_group(const json_lockstep *step, lane_group *group,
                                     cpu_features cpu) {
    const known_member *member = &step->columns->start;
    size_t count = MAX(step->columns->latest_count, 1); /* The first member takes the brace. */
    for (size_t i = 0; i < count; i++) {
        member = member->next;
        char opener = i == 0 ? '{' : ',';
        json_expectation expected = member->target->expected;
        if (expected == EXPECT_UNWANTED)
            read_member(step, member, opener, EXPECT_UNWANTED, group, cpu);
        else if (expected == EXPECT_STRING)
            read_member(step, member, opener, EXPECT_STRING, group, cpu);
        else if (expected == EXPECT_INTEGER)
            read_member(step, member, opener, EXPECT_INTEGER, group, cpu);
        else
            read_member(step, member, opener, EXPECT_OTHER_NUMBER, group, cpu);
    }
    read_closers(step, group);
}

static void read_group_portable(const json_lockstep *step, lane_group *group) {
    read_group(step, group, CPU_BASELINE);
}

#if HAVE_VECTORS
TARGET_VECTORS static void read_group_vector(const json_lockstep *step, lane_group *group) {
    read_group(step, group, CPU_VECTORS);
}
#endif

void json_lockstep_read(const json_lockstep *step, lane_group *group, cpu_features cpu) {
    SCAN_KERNEL(cpu, read_group)(step, group);
}
