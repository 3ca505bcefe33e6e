/* json_lockstep.c - The loops that most JSON goes through: one member of many payloads at a time.
 * Each is instantiated for what the member is expected to hold, and for each kernel. */
#include "format/json_lockstep.h"

#include "format/json_number.h"

typedef enum expectation { EXPECT_UNWANTED, EXPECT_STRING, EXPECT_NUMBER } expectation;

/* Reads a value that is as expected and needs no coercion. */
static ALWAYS_INLINE bool read_plain(const json_target *target, expectation expected,
                                     json_cursor *c, size_t row, cpu_features cpu) {
    json_number number;
    if (expected == EXPECT_NUMBER)
        return json_take_number(c, cpu, &number) &&
               json_number_to_value(&number, target->number_type, &target->column[row]);
    if (*c->at != '"')
        return expected == EXPECT_UNWANTED && target->passes_numbers &&
               json_take_number(c, cpu, &number);
    c->at++;
    json_string string;
    if (UNLIKELY(!json_take_string(c, cpu, &string))) return false;
    if (expected == EXPECT_UNWANTED) return target->passes_anything;
    target->column[row] = value_string(string.raw);
    return !string.has_escapes;
}

static NEVER_INLINE const char *read_other(const json_lockstep *step, const json_target *target,
                                           const char *at, size_t row) {
    json_cursor c = {at, json_cursor_on(step->payloads[row]).end};
    value unwanted, *out = target->is_wanted ? &target->column[row] : &unwanted;
    return step->read_value(step->reader, target, c, 1, out);
}

/* Moves each lane past `opener`, which is a brace or a comma, and past the member. */
static ALWAYS_INLINE void read_member(const json_lockstep *step, const known_member *member,
                                      char opener, expectation expected, lane_group *group,
                                      cpu_features cpu) {
    char lead[SCAN_PREFIX_BYTES] = {opener};
    memcpy(lead + 1, member->lead, sizeof lead - 1);
    size_t lead_size = member->lead_size + 1;
    const json_target target = *member->target; /* A copy, which no store to a column can change. */
    lane *end = group->live_end;
    for (lane *l = group->lanes; l < end;) {
        const char *next = NULL;
        if (LIKELY(scan_has_prefix(l->at, lead, lead_size, cpu))) {
            json_cursor c = {.at = l->at + lead_size};
            bool is_read = read_plain(&target, expected, &c, l->row, cpu);
            next = LIKELY(is_read) ? c.at
                                   : read_other(step, member->target, l->at + lead_size, l->row);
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
        if (!member->target->is_wanted)
            read_member(step, member, opener, EXPECT_UNWANTED, group, cpu);
        else if (member->target->type->kind == TYPE_STRING)
            read_member(step, member, opener, EXPECT_STRING, group, cpu);
        else
            read_member(step, member, opener, EXPECT_NUMBER, group, cpu);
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
