/* kept_set.c - A dense array of members, indexed by a hash table that chains through it. */
#include "func/kept_set.h"

#include <stdlib.h>

#include "base/held.h"

static uint32_t *bucket_of(const kept_set *set, uint32_t hash) {
    uint32_t *buckets = (uint32_t *)&set->members[set->capacity];
    return &buckets[hash & (set->capacity - 1)];
}

static void link_member(kept_set *set, uint32_t index) {
    uint32_t *bucket = bucket_of(set, set->members[index].hash);
    set->members[index].next = *bucket;
    *bucket = index + 1;
}

static void unlink_member(kept_set *set, uint32_t index) {
    uint32_t *link = bucket_of(set, set->members[index].hash);
    while (*link != index + 1) link = &set->members[*link - 1].next;
    *link = set->members[index].next;
}

static kept_member *find(const kept_set *set, value v, uint32_t hash) {
    if (set->count == 0) return NULL;
    for (uint32_t link = *bucket_of(set, hash); link; link = set->members[link - 1].next) {
        kept_member *member = &set->members[link - 1];
        if (member->hash == hash && value_equal(member->kept.value, v)) return member;
    }
    return NULL;
}

static oriel_status grow(kept_set *set, oriel_error *err) {
    if (set->count >= VALUE_MAX_ITEMS)
        return fail(err, ORIEL_FAILED,
                    "an aggregate would keep over %d distinct values for one key; give it a limit, "
                    "such as ksql.functions.collect_set.limit, or a shorter window, or estimate "
                    "their number with COUNT_DISTINCT",
                    VALUE_MAX_ITEMS);
    uint32_t capacity = set->capacity ? set->capacity * 2 : 1;
    kept_member *members =
        held_resize(set->members, capacity * (sizeof *members + sizeof(uint32_t)));
    if (!members) return fail_nomem(err);
    set->members = members;
    set->capacity = capacity;
    memset(bucket_of(set, 0), 0, capacity * sizeof(uint32_t));
    for (uint32_t i = 0; i < set->count; i++) link_member(set, i);
    return ORIEL_OK;
}

/* `arrival` only borrows its value. */
static oriel_status absorb(kept_set *set, const kept_member *arrival, size_t limit,
                           oriel_error *err) {
    kept_member *member = find(set, arrival->kept.value, arrival->hash);
    if (member) {
        member->count += arrival->count;
        member->kept.sequence = MIN(member->kept.sequence, arrival->kept.sequence);
        return ORIEL_OK;
    }
    if (set->count >= limit) return ORIEL_OK;
    if (set->count == set->capacity) TRY(grow(set, err));
    member = &set->members[set->count];
    *member = (kept_member){.count = arrival->count, .hash = arrival->hash};
    TRY(kept_value_set(&member->kept, arrival->kept.value, arrival->kept.sequence, err));
    link_member(set, set->count++);
    return ORIEL_OK;
}

oriel_status kept_set_add(kept_set *set, value v, uint64_t sequence, size_t limit,
                          oriel_error *err) {
    kept_member arrival = {
        .kept = {.value = v, .sequence = sequence}, .count = 1, .hash = (uint32_t)value_hash(v)};
    return absorb(set, &arrival, limit, err);
}

oriel_status kept_set_append(kept_set *set, const kept_set *later, size_t limit, oriel_error *err) {
    for (size_t i = 0; i < later->count; i++) TRY(absorb(set, &later->members[i], limit, err));
    return ORIEL_OK;
}

oriel_status kept_set_merge(kept_set *set, const kept_set *other, oriel_error *err) {
    if (other->is_shuffled || (set->count > 0 && other->count > 0)) set->is_shuffled = true;
    return kept_set_append(set, other, SIZE_MAX, err);
}

void kept_set_remove(kept_set *set, value v) {
    kept_member *member = find(set, v, (uint32_t)value_hash(v));
    if (!member || --member->count > 0) return;
    uint32_t index = (uint32_t)(member - set->members), last = --set->count;
    unlink_member(set, index);
    kept_value_release(&member->kept);
    if (index == last) return;
    unlink_member(set, last);
    *member = set->members[last];
    link_member(set, index);
    set->is_shuffled = true;
}

static int compare_arrival(const void *left, const void *right) {
    const kept_member *a = left, *b = right;
    return COMPARE(a->kept.sequence, b->kept.sequence);
}

const kept_member *kept_set_in_order(const kept_set *set, arena *a) {
    if (set->count == 0) return ARENA_ARRAY(a, kept_member, 0);
    if (!set->is_shuffled) return set->members;
    kept_member *sorted = ARENA_ARRAY(a, kept_member, set->count);
    if (!sorted) return NULL;
    memcpy(sorted, set->members, set->count * sizeof *sorted);
    qsort(sorted, set->count, sizeof *sorted, compare_arrival);
    return sorted;
}

void kept_set_save(const kept_set *set, buffer *out) {
    wire_put_unsigned(out, set->is_shuffled);
    wire_put_unsigned(out, set->count);
    for (size_t i = 0; i < set->count; i++) {
        const kept_member *member = &set->members[i];
        wire_put_unsigned(out, member->kept.sequence);
        wire_put_unsigned(out, (uint64_t)member->count);
        wire_put_value(out, member->kept.value);
    }
}

oriel_status kept_set_load(kept_set *set, const sql_type *type, wire_reader *in, arena *scratch,
                           oriel_error *err) {
    set->is_shuffled = wire_take_unsigned(in);
    for (size_t left = wire_take_count(in); left > 0; left--) {
        kept_member member = {.kept.sequence = wire_take_unsigned(in)};
        member.count = (int64_t)wire_take_unsigned(in);
        member.kept.value = wire_take_typed(in, type, scratch);
        member.hash = (uint32_t)value_hash(member.kept.value);
        TRY(absorb(set, &member, SIZE_MAX, err));
    }
    return ORIEL_OK;
}

void kept_set_save_counts(const kept_set *set, buffer *out) {
    wire_put_unsigned(out, set->count);
    for (size_t i = 0; i < set->count; i++) {
        wire_put_unsigned(out, (uint64_t)set->members[i].count);
        wire_put_value(out, set->members[i].kept.value);
    }
}

oriel_status kept_set_load_counts(kept_set *set, const sql_type *type, wire_reader *in,
                                  arena *scratch, oriel_error *err) {
    for (size_t left = wire_take_count(in); left > 0; left--) {
        uint64_t count = wire_take_unsigned(in);
        value v = wire_take_typed(in, type, scratch);
        TRY(arena_check(scratch, err));
        kept_member member = {
            .kept.value = v, .count = (int64_t)count, .hash = (uint32_t)value_hash(v)};
        bool is_possible = count > 0 && count <= WIRE_MAX_ROW_COUNT && !value_is_null(v);
        if (!is_possible || find(set, v, member.hash)) wire_reject(in);
        if (in->is_damaged) break;
        TRY(absorb(set, &member, SIZE_MAX, err));
    }
    return ORIEL_OK;
}

void kept_set_release(void *state) {
    kept_set *set = state;
    for (size_t i = 0; i < set->count; i++) kept_value_release(&set->members[i].kept);
    held_free(set->members);
    *set = (kept_set){0};
}
