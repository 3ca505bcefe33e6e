/* json_mixed.c - Read one by one, such objects cost a mispredicted branch or two for every member,
 * since nothing foretells what comes next. Here a round first finds each object's next member by a
 * hash of its lead, which takes no branch, and files the object in a bin for that kind of value.
 * Each bin then has its own loop. */
#include "format/json_mixed.h"

#include "format/json_plain.h"

enum {
    LEAD_SLOT_BITS = 8,
    FEWEST_LANES = 16, /* With fewer, the ends of the loops are mispredicted as often. */
    BIN_COUNT = 2 * EXPECTATION_COUNT, /* Values that start with a quote have their own. */
};

/* From a comma or brace up to a value. */
typedef struct seen_lead {
    char bytes[SCAN_PREFIX_BYTES];
    size_t size; /* LEAD_UNKNOWN matches nothing. */
    const json_target *target;
} seen_lead;

typedef struct filed_lane {
    lane lane; /* At a value. */
    const json_target *target;
} filed_lane;

struct json_mixed {
    const json_lockstep *step;
    lane *dropped; /* From here to the end of the group. */
    filed_lane *bin_ends[BIN_COUNT];
    filed_lane bins[BIN_COUNT][LANE_COUNT];
    uint64_t revision; /* Of the members, when the leads were last forgotten. */
    seen_lead leads[1 << LEAD_SLOT_BITS];
};

json_mixed *json_mixed_new(arena *a) {
    json_mixed *m = arena_alloc(a, sizeof *m);
    if (!m) return NULL;
    m->revision = 0;
    for (size_t i = 0; i < BIN_COUNT; i++) m->bin_ends[i] = m->bins[i];
    return m;
}

static void forget_leads(json_mixed *m) {
    m->revision = m->step->columns->revision;
    for (size_t i = 0; i < LENGTH(m->leads); i++) m->leads[i] = (seen_lead){.size = LEAD_UNKNOWN};
}

/* Hashes the first bytes before the colon, the last, and their number. */
static ALWAYS_INLINE seen_lead *slot_of_lead(json_mixed *m, const char *at, cpu_features cpu) {
    static const scan_byte colon = SCAN_BYTE(':');
    size_t size = (size_t)(scan_plain(at + 1, &colon, &colon, cpu) - at);
    uint64_t first = load_le64(at) << 8 * (WORD_BYTES - MIN(size, WORD_BYTES));
    uint64_t last = load_le32(at + MAX(size, 4) - 4);
    return &m->leads[(first + last + size) * UINT64_C(0x9E3779B97F4A7C15) >> (64 - LEAD_SLOT_BITS)];
}

static ALWAYS_INLINE void file_lane(json_mixed *m, lane on_value, const json_target *target) {
    size_t bin = 2 * (size_t)target->expected + (*on_value.at == '"');
    *m->bin_ends[bin]++ = (filed_lane){on_value, target};
}

/* For a lane whose lead is not in its slot, or that is at the end of its object. */
static NEVER_INLINE void file_slowly(json_mixed *m, lane l, char opener, seen_lead *lead) {
    json_cursor c = {l.at, json_cursor_on(m->step->payloads[l.row]).end};
    bool has_member = json_take(&c, opener);
    if (!has_member && opener == ',' && json_take(&c, '}') && json_take_end(&c)) return;
    json_string name;
    size_t slot;
    const known_member *member = NULL;
    if (has_member && json_take_name(&c, CPU_BASELINE, &name))
        member = json_members_look_up(m->step->columns, name.raw, CPU_BASELINE, &slot);
    if (!member || member->is_ambiguous) {
        *--m->dropped = l;
        return;
    }
    json_skip_space(&c);
    file_lane(m, (lane){c.at, l.row}, member->target);
    *lead =
        (seen_lead){.size = json_lead_size(slice_between(l.at, c.at)), .target = member->target};
    memcpy(lead->bytes, l.at, sizeof lead->bytes);
}

static ALWAYS_INLINE void file_lanes(json_mixed *m, const lane *lanes, const lane *end, char opener,
                                     cpu_features cpu) {
    const slice *payloads = m->step->payloads;
    for (const lane *l = lanes; l < end; l++) {
        if (*l->at == opener) {
            seen_lead *lead = slot_of_lead(m, l->at, cpu);
            if (LIKELY(scan_has_prefix(l->at, lead->bytes, lead->size, cpu)))
                file_lane(m, (lane){l->at + lead->size, l->row}, lead->target);
            else
                file_slowly(m, *l, opener, lead);
        } else if (opener == '{' || *l->at != '}' ||
                   l->at + 1 != json_cursor_on(payloads[l->row]).end) {
            file_slowly(m, *l, opener, &(seen_lead){0});
        }
    }
}

/* Empties two bins. The lanes that go on are put at `live`, and their end is returned. */
static ALWAYS_INLINE lane *read_bins(json_mixed *m, json_expectation expected, lane *live,
                                     cpu_features cpu) {
    for (size_t bin = 2 * (size_t)expected; bin <= 2 * (size_t)expected + 1; bin++) {
        const filed_lane *end = m->bin_ends[bin];
        m->bin_ends[bin] = m->bins[bin];
        for (const filed_lane *f = m->bins[bin]; f < end; f++) {
            const char *next = json_read_plain(f->target, expected, f->lane, cpu);
            if (UNLIKELY(!next)) next = json_lockstep_read_other(m->step, f->target, f->lane);
            if (LIKELY(next))
                *live++ = (lane){next, f->lane.row};
            else
                *--m->dropped = f->lane;
        }
    }
    return live;
}

static ALWAYS_INLINE void read_rounds(json_mixed *m, lane *lanes, lane *end, cpu_features cpu) {
    for (char opener = '{'; end > lanes; opener = ',') {
        file_lanes(m, lanes, end, opener, cpu);
        end = read_bins(m, EXPECT_UNWANTED, lanes, cpu);
        end = read_bins(m, EXPECT_STRING, end, cpu);
        end = read_bins(m, EXPECT_INTEGER, end, cpu);
        end = read_bins(m, EXPECT_OTHER_NUMBER, end, cpu);
    }
}

static void read_rounds_portable(json_mixed *m, lane *lanes, lane *end) {
    read_rounds(m, lanes, end, CPU_BASELINE);
}

#if HAVE_VECTORS
TARGET_VECTORS static void read_rounds_vector(json_mixed *m, lane *lanes, lane *end) {
    read_rounds(m, lanes, end, CPU_VECTORS);
}
#endif

void json_mixed_read(json_mixed *m, const json_lockstep *step, lane_group *group,
                     cpu_features cpu) {
    if (group->end - group->live_end < FEWEST_LANES) return;
    m->step = step;
    m->dropped = group->end;
    if (m->revision != step->columns->revision) forget_leads(m);
    lane lanes[LANE_COUNT], *end = lanes;
    for (const lane *l = group->live_end; l < group->end; l++)
        *end++ = (lane){step->payloads[l->row].data, l->row};
    SCAN_KERNEL(cpu, read_rounds)(m, lanes, end);
    group->live_end = m->dropped;
}
