/* json_plan.h - What the JSON reader knows: where each value of the schema goes, and the members
 * that each of its objects has had so far.
 *
 * A member remembers its lead, the bytes from just after the comma or brace up to its value, and
 * which member came next. While records keep their order and spacing, one comparison with the
 * expected lead stands in for scanning a name and looking it up. What is learned changes only the
 * speed of reading, never its result. */
#pragma once

#include "base/json_scan.h"
#include "data/value.h"

typedef struct json_members json_members;

/* What a value most likely is, which chooses the loop that reads it. */
typedef enum json_expectation {
    EXPECT_UNWANTED,
    EXPECT_STRING,
    EXPECT_INTEGER,
    EXPECT_OTHER_NUMBER,
    EXPECTATION_COUNT,
} json_expectation;

typedef struct json_target {
    const sql_type *type;
    const sql_type *number_type; /* For json_number_to_value: `type`, or one that it refuses. */
    bool is_wanted;              /* If not, the value is only checked. */
    bool passes_anything;        /* It is not wanted, and any valid JSON will do. */
    bool passes_numbers;         /* It is not wanted, and any number will do. */
    bool is_met;                 /* Some object has had a member for this field. */
    json_expectation expected;   /* Of its values. */
    size_t index;                /* Of a field, among its object's. */
    value *column;               /* Of a wanted column, in the batch at hand. */
    struct json_target *item;    /* Of an ARRAY or a MAP. */
    json_members *members;       /* Of a STRUCT. */
} json_target;

/* The target of whatever the schema does not declare. */
extern HIDDEN const json_target json_undeclared;

typedef struct known_member {
    char lead[SCAN_PREFIX_BYTES];
    size_t lead_size; /* LEAD_UNKNOWN matches nothing. */
    struct known_member *next;
    const json_target *target;
    slice spelling; /* Its name as written, escapes included. */
    bool is_exact;  /* Its name is the field's own, without a change of case. */
    /* Which field it fills depends on the rest of the object, or it fills two. */
    bool is_ambiguous;
} known_member;

enum { LEAD_UNKNOWN = SCAN_PREFIX_BYTES + 1 };

/* A lead with a newline in it could match beyond the end of a payload. */
static inline size_t json_lead_size(slice lead) {
    return memchr(lead.data, '\n', lead.size) ? LEAD_UNKNOWN : lead.size;
}

struct json_members {
    known_member start;  /* No real member: its `next` comes first in an object. */
    size_t latest_count; /* Of members in the latest object, which `next` leads through. */
    const field *fields;
    json_target *targets; /* One for each field. */
    size_t field_count;
    bool is_strict;
    known_member *known;
    size_t known_count, capacity;
    uint64_t revision; /* From 1. It rises when a member is forgotten or becomes ambiguous. */
    uint32_t *slots;   /* A hash table of spellings: one more than an index in `known`, or 0. */
    int slot_bits;
    char *spellings;
    size_t spelling_bytes, spelling_capacity;
};

/* Plans an object of these fields, in `a`. `wanted` has a mark for each. */
oriel_status json_members_new(const field *fields, size_t field_count, const bool *wanted,
                              bool is_strict, arena *a, json_members **out, oriel_error *err);

/* Makes a member of a new name. If there is no room, forgets every member and returns NULL. */
known_member *json_members_add(json_members *members, json_string name, size_t slot,
                               arena *scratch);

/* Hashes the start, middle and end of a padded name, with no branch on its size. */
static ALWAYS_INLINE uint64_t json_spelling_hash(slice name) {
    size_t used = MIN(name.size, WORD_BYTES), last = name.size - used;
    uint64_t mask = (UINT64_C(1) << (4 * used) << (4 * used)) - 1;
    uint64_t words = load_le64(name.data) + 3 * load_le64(name.data + last / 2) +
                     5 * load_le64(name.data + last);
    return ((words & mask) + name.size) * UINT64_C(0x9E3779B97F4A7C15);
}

/* The member that is spelt so. If there is none, *slot is where it would go. */
static ALWAYS_INLINE known_member *json_members_look_up(const json_members *members, slice name,
                                                        cpu_features cpu, size_t *slot) {
    *slot = json_spelling_hash(name) >> (64 - members->slot_bits);
    while (members->slots[*slot] != 0) {
        known_member *member = &members->known[members->slots[*slot] - 1];
        slice known = member->spelling;
        if (LIKELY(known.size == name.size) &&
            (LIKELY(scan_has_prefix(name.data, known.data, known.size, cpu)) ||
             slice_equal(name, known)))
            return member;
        *slot = (*slot + 1) & (((size_t)1 << members->slot_bits) - 1);
    }
    return NULL;
}

/* The member of that name, which is added if it is new. May be NULL, as json_members_add. */
static ALWAYS_INLINE known_member *json_members_find(json_members *members, json_string name,
                                                     arena *scratch, cpu_features cpu) {
    size_t slot;
    known_member *member = json_members_look_up(members, name.raw, cpu, &slot);
    return member ? member : json_members_add(members, name, slot, scratch);
}
