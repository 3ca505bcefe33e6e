/* census.c - Numbers are gathered in an array, sorted, and merged into the packed list. The array
 * grows with the list, so the merging costs each number a constant amount. */
#include "cli/inspect/census.h"

#include <stdlib.h>

#include "base/wire.h"

enum {
    LEAST_FRESH = 1 << 16,
    PACKED_BYTES_PER_FRESH = 16,
    RADIX_BITS = 8,
    RADIX = 1 << RADIX_BITS
};

typedef struct census_reader {
    wire_reader in;
    int64_t number;
    uint64_t count; /* 0 at the end. */
} census_reader;

static void read_next(census_reader *r) {
    r->count = 0;
    if (r->in.rest.size == 0) return;
    r->number += (int64_t)wire_take_unsigned(&r->in);
    r->count = wire_take_unsigned(&r->in);
}

static census_reader read_first(const census *c) {
    census_reader r = {.in = {.rest = buffer_slice(&c->packed)}};
    read_next(&r);
    return r;
}

static void sort_by_digit(const int64_t *from, int64_t *to, size_t count, int shift) {
    size_t starts[RADIX + 1] = {0};
    for (size_t i = 0; i < count; i++) starts[(from[i] >> shift) % RADIX + 1]++;
    for (size_t digit = 1; digit < RADIX; digit++) starts[digit] += starts[digit - 1];
    for (size_t i = 0; i < count; i++) to[starts[(from[i] >> shift) % RADIX]++] = from[i];
}

/* A radix sort, two digits at a time so that the result ends up where it began. */
static void sort_fresh(census *c) {
    int64_t largest = 0, *spare = c->fresh + c->fresh_capacity;
    for (size_t i = 0; i < c->fresh_count; i++) largest = MAX(largest, c->fresh[i]);
    for (int shift = 0; shift < 64 && largest >> shift; shift += 2 * RADIX_BITS) {
        sort_by_digit(c->fresh, spare, c->fresh_count, shift);
        sort_by_digit(spare, c->fresh, c->fresh_count, shift + RADIX_BITS);
    }
}

static void merge_fresh(const census *c, buffer *out) {
    census_reader old = read_first(c);
    size_t next = 0;
    for (int64_t previous = 0; old.count || next < c->fresh_count;) {
        int64_t number = next < c->fresh_count ? c->fresh[next] : INT64_MAX;
        uint64_t count = 0;
        if (old.count && old.number <= number) {
            number = old.number;
            count = old.count;
            read_next(&old);
        }
        for (; next < c->fresh_count && c->fresh[next] == number; next++) count++;
        wire_put_unsigned(out, (uint64_t)(number - previous));
        wire_put_unsigned(out, count);
        previous = number;
    }
}

oriel_status census_settle(census *c, oriel_error *err) {
    if (!c->fresh) return ORIEL_OK;
    buffer merged = {0};
    buffer_reserve(&merged, c->packed.size + 2 * c->fresh_count);
    sort_fresh(c);
    merge_fresh(c, &merged);
    uint64_t count = c->count;
    census_release(c);
    *c = (census){.count = count, .packed = merged};
    return buffer_check(&c->packed, err);
}

static oriel_status make_room(census *c, oriel_error *err) {
    TRY(census_settle(c, err));
    size_t capacity = MAX(LEAST_FRESH, c->packed.size / PACKED_BYTES_PER_FRESH);
    c->fresh = malloc(2 * capacity * sizeof *c->fresh);
    if (!c->fresh) return fail_nomem(err);
    c->fresh_capacity = capacity;
    return ORIEL_OK;
}

oriel_status census_add(census *c, int64_t number, oriel_error *err) {
    if (c->fresh_count == c->fresh_capacity) TRY(make_room(c, err));
    c->fresh[c->fresh_count++] = number;
    c->count++;
    return ORIEL_OK;
}

void census_release(census *c) {
    buffer_release(&c->packed);
    free(c->fresh);
    *c = (census){0};
}

uint64_t census_count_above(const census *c, int64_t number) {
    uint64_t above = c->count;
    for (census_reader r = read_first(c); r.count && r.number <= number; read_next(&r))
        above -= r.count;
    return above;
}

int64_t census_least_with_above(const census *c, uint64_t count) {
    int64_t least = 0;
    uint64_t above = c->count;
    for (census_reader r = read_first(c); above > count; read_next(&r)) {
        least = r.number;
        above -= r.count;
    }
    return least;
}
