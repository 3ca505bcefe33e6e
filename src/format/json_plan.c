/* json_plan.c - Builds the JSON reader's targets from a schema, and learns members from data.
 *
 * The room for members is fixed, so memory stays flat even if names never repeat. */
#include "format/json_plan.h"

#include "format/coerce.h"

enum {
    SPARE_MEMBERS = 500, /* Beyond two spellings of each field. */
    SPELLING_BYTES_EACH = 64,
    SLOTS_EACH = 2,
};

static const sql_type any_type = {.kind = TYPE_STRING};

const json_target json_undeclared = {
    .type = &any_type,
    .number_type = &any_type,
    .passes_anything = true,
    .passes_numbers = true,
};

static void forget_members(json_members *m) {
    m->start =
        (known_member){.lead_size = LEAD_UNKNOWN, .next = &m->start, .target = &json_undeclared};
    m->known_count = 0;
    m->revision++;
    m->spelling_bytes = 0;
    memset(m->slots, 0, sizeof *m->slots << m->slot_bits);
}

static bool takes_every_number(type_kind kind, bool is_strict) {
    if (is_strict) return kind == TYPE_STRING;
    return kind_is_integer(kind) || kind == TYPE_DOUBLE || kind == TYPE_TIMESTAMP ||
           kind == TYPE_STRING;
}

static json_expectation expectation_of(type_kind kind) {
    if (kind == TYPE_STRING) return EXPECT_STRING;
    return kind == TYPE_DOUBLE || kind == TYPE_DECIMAL ? EXPECT_OTHER_NUMBER : EXPECT_INTEGER;
}

static oriel_status plan_target(json_target *target, const sql_type *type, bool is_wanted,
                                bool is_strict, arena *a, oriel_error *err) {
    *target = (json_target){
        .type = type,
        .number_type = is_strict && kind_is_temporal(type->kind) ? &any_type : type,
        .is_wanted = is_wanted,
        .passes_anything = !is_wanted && type->kind == TYPE_STRING,
        .passes_numbers = !is_wanted && takes_every_number(type->kind, is_strict),
        .expected = is_wanted ? expectation_of(type->kind) : EXPECT_UNWANTED,
    };
    if (type->item) {
        TRY(ALLOCATE(a, target->item, 1, err));
        return plan_target(target->item, type->item, is_wanted, is_strict, a, err);
    }
    if (type->kind != TYPE_STRUCT) return ORIEL_OK;
    bool *wanted;
    TRY(ALLOCATE(a, wanted, type->field_count, err));
    for (size_t i = 0; i < type->field_count; i++) wanted[i] = is_wanted;
    return json_members_new(type->fields, type->field_count, wanted, is_strict, a, &target->members,
                            err);
}

oriel_status json_members_new(const field *fields, size_t field_count, const bool *wanted,
                              bool is_strict, arena *a, json_members **out, oriel_error *err) {
    json_members *m;
    TRY(ALLOCATE(a, m, 1, err));
    m->fields = fields;
    m->field_count = field_count;
    m->is_strict = is_strict;
    m->capacity = 2 * field_count + SPARE_MEMBERS;
    m->spelling_capacity = m->capacity * SPELLING_BYTES_EACH;
    while (((size_t)1 << m->slot_bits) < m->capacity * SLOTS_EACH) m->slot_bits++;
    m->targets = ARENA_ARRAY(a, json_target, field_count);
    m->known = ARENA_ARRAY(a, known_member, m->capacity);
    m->slots = ARENA_ARRAY(a, uint32_t, (size_t)1 << m->slot_bits);
    m->spellings = arena_alloc(a, m->spelling_capacity + SCAN_PREFIX_BYTES);
    TRY(arena_check(a, err));
    forget_members(m);
    for (size_t i = 0; i < field_count; i++) {
        TRY(plan_target(&m->targets[i], fields[i].type, wanted[i], is_strict, a, err));
        m->targets[i].index = i;
    }
    *out = m;
    return ORIEL_OK;
}

static void find_target(json_members *m, known_member *member, slice name) {
    for (size_t i = 0; i < m->field_count; i++) {
        bool is_exact = slice_equal(name, slice_of(m->fields[i].name));
        if (!is_exact && !coerce_may_spell(m->is_strict, name, m->fields[i].name)) continue;
        member->is_ambiguous = member->target != &json_undeclared;
        member->is_exact = is_exact;
        member->target = &m->targets[i];
        m->targets[i].is_met = true;
    }
}

/* An exact name beats any other spelling, wherever it stands. So once both have been seen, the
 * other can no longer be read without looking at the whole object. */
static void mark_rivals(json_members *m, known_member *added) {
    if (added->target == &json_undeclared) return;
    for (known_member *other = m->known; other < added; other++) {
        if (other->target != added->target || other->is_exact == added->is_exact) continue;
        known_member *loser = added->is_exact ? other : added;
        m->revision++;
        loser->is_ambiguous = true;
        loser->lead_size = LEAD_UNKNOWN;
    }
}

known_member *json_members_add(json_members *members, json_string name, size_t slot,
                               arena *scratch) {
    size_t room = members->spelling_capacity - members->spelling_bytes;
    if (members->known_count == members->capacity || name.raw.size > room) {
        forget_members(members);
        return NULL;
    }
    char *spelling = members->spellings + members->spelling_bytes;
    memcpy(spelling, name.raw.data, name.raw.size);
    memset(spelling + name.raw.size, 0, SCAN_PREFIX_BYTES);
    members->spelling_bytes += name.raw.size;

    known_member *member = &members->known[members->known_count++];
    members->slots[slot] = (uint32_t)members->known_count;
    *member = (known_member){
        .lead_size = LEAD_UNKNOWN,
        .next = &members->start,
        .target = &json_undeclared,
        .spelling = {spelling, name.raw.size},
    };
    find_target(members, member, json_string_text(name, scratch));
    mark_rivals(members, member);
    return member;
}
