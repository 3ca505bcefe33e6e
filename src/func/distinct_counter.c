/* distinct_counter.c - A set of fingerprints that turns into a HyperLogLog sketch. */
#include "func/distinct_counter.h"

#include <math.h>
#include <stdlib.h>

#include "base/bytes.h"
#include "base/hash.h"
#include "base/held.h"

enum {
    FIRST_CAPACITY = 4,
    INDEX_BITS = 14,
    REGISTERS = 1 << INDEX_BITS,
    HIGHEST_RANK = 64 - INDEX_BITS + 1,
};

struct distinct_sketch {
    /* For the fingerprints that start with each index: the most zeros that came next, plus 1. */
    uint8_t ranks[REGISTERS];
    /* How many registers hold each rank, so that an estimate need not read them all. */
    uint16_t tally[HIGHEST_RANK + 1];
};

static uint64_t fingerprint_word(uint64_t word, uint64_t seed) {
    char bytes[sizeof word];
    store_be64(bytes, word);
    return stable_hash((slice){bytes, sizeof bytes}, seed);
}

static uint64_t fingerprint_of(value v);

static uint64_t fingerprint_items(value v) {
    uint64_t print = v.size;
    for (size_t i = 0; i < v.size; i++) {
        if (v.kind == TYPE_MAP) /* A sum, since the order of entries does not count. */
            print += fingerprint_word(fingerprint_of(v.items[2 * i]),
                                      fingerprint_of(v.items[2 * i + 1]));
        else
            print = fingerprint_word(fingerprint_of(v.items[i]), print);
    }
    return fingerprint_word(print, v.kind);
}

static uint64_t fingerprint_limbs(value v) {
    uint64_t print = v.is_negative;
    for (size_t i = 0; i < v.size; i++) print = fingerprint_word(v.limbs[i], print);
    return print;
}

/* Unlike value_hash, this is part of the stored state and must never change. It tells apart any
 * two values of one column, whose DECIMALs share a scale. */
static uint64_t fingerprint_of(value v) {
    if (kind_is_nested(v.kind)) return fingerprint_items(v);
    if (v.kind == TYPE_DECIMAL && v.size > 0) return fingerprint_limbs(v);
    switch (v.kind) {
    case TYPE_NULL: return 0;
    case TYPE_DOUBLE: return fingerprint_word(double_to_bits(isnan(v.real) ? NAN : v.real), 0);
    case TYPE_STRING:
    case TYPE_BYTES: return stable_hash(value_slice(v), 0);
    default: return fingerprint_word((uint64_t)v.integer, 0);
    }
}

static void sketch_raise(distinct_sketch *sketch, size_t index, uint8_t rank) {
    if (rank <= sketch->ranks[index]) return;
    sketch->tally[sketch->ranks[index]]--;
    sketch->tally[rank]++;
    sketch->ranks[index] = rank;
}

static void sketch_add(distinct_sketch *sketch, uint64_t print) {
    uint64_t rest = print << INDEX_BITS;
    int rank = rest ? __builtin_clzll(rest) + 1 : HIGHEST_RANK;
    sketch_raise(sketch, print >> (64 - INDEX_BITS), (uint8_t)rank);
}

/* x + x^2 + 2x^4 + 4x^8 + ..., for x below 1. */
static double empty_register_weight(double x) {
    double sum = x, factor = 1, before = -1;
    while (sum != before) {
        before = sum;
        x *= x;
        sum += x * factor;
        factor *= 2;
    }
    return sum;
}

/* Otmar Ertl's estimator, which needs no table of corrections. Its term for saturated registers
 * matters only near 2^64 values, and is left out. */
static double sketch_estimate(const distinct_sketch *sketch) {
    double weight = 0;
    for (int rank = HIGHEST_RANK; rank > 0; rank--) weight = (weight + sketch->tally[rank]) / 2;
    weight += REGISTERS * empty_register_weight((double)sketch->tally[0] / REGISTERS);
    return (double)REGISTERS * REGISTERS / (2 * M_LN2 * weight);
}

static oriel_status become_sketch(distinct_counter *counter, oriel_error *err) {
    distinct_sketch *sketch = held_zeroed(1, sizeof *sketch);
    if (!sketch) return fail_nomem(err);
    sketch->tally[0] = REGISTERS;
    for (size_t i = 0; i < counter->capacity; i++)
        if (counter->fingerprints[i]) sketch_add(sketch, counter->fingerprints[i]);
    held_free(counter->fingerprints);
    *counter = (distinct_counter){0};
    counter->sketch = sketch;
    return ORIEL_OK;
}

/* The slot that holds `print`, or the free one where it belongs. */
static uint64_t *find_slot(const distinct_counter *counter, uint64_t print) {
    size_t mask = counter->capacity - 1, i = print & mask;
    while (counter->fingerprints[i] && counter->fingerprints[i] != print) i = (i + 1) & mask;
    return &counter->fingerprints[i];
}

static oriel_status grow(distinct_counter *counter, oriel_error *err) {
    if (counter->count == DISTINCT_EXACT_LIMIT) return become_sketch(counter, err);
    distinct_counter larger = {.count = counter->count,
                               .capacity = MAX(counter->capacity * 2, FIRST_CAPACITY)};
    larger.fingerprints = held_zeroed(larger.capacity, sizeof *larger.fingerprints);
    if (!larger.fingerprints) return fail_nomem(err);
    for (size_t i = 0; i < counter->capacity; i++) {
        uint64_t print = counter->fingerprints[i];
        if (print) *find_slot(&larger, print) = print;
    }
    held_free(counter->fingerprints);
    *counter = larger;
    return ORIEL_OK;
}

static oriel_status add_fingerprint(distinct_counter *counter, uint64_t print, oriel_error *err) {
    if (!counter->sketch) {
        if (counter->count > 0 && *find_slot(counter, print)) return ORIEL_OK;
        if (counter->count == counter->capacity / 4 * 3) TRY(grow(counter, err));
    }
    if (counter->sketch) {
        sketch_add(counter->sketch, print);
    } else {
        *find_slot(counter, print) = print;
        counter->count++;
    }
    return ORIEL_OK;
}

oriel_status distinct_counter_add(distinct_counter *counter, value v, oriel_error *err) {
    uint64_t print = fingerprint_of(v);
    return add_fingerprint(counter, print ? print : 1, err);
}

oriel_status distinct_counter_merge(distinct_counter *counter, const distinct_counter *other,
                                    oriel_error *err) {
    for (size_t i = 0; i < other->capacity; i++)
        if (other->fingerprints[i]) TRY(add_fingerprint(counter, other->fingerprints[i], err));
    if (!other->sketch) return ORIEL_OK;
    if (!counter->sketch) TRY(become_sketch(counter, err));
    for (size_t i = 0; i < REGISTERS; i++)
        sketch_raise(counter->sketch, i, other->sketch->ranks[i]);
    return ORIEL_OK;
}

int64_t distinct_counter_count(const distinct_counter *counter) {
    if (!counter->sketch) return counter->count;
    double estimate = round(sketch_estimate(counter->sketch));
    if (estimate >= (double)INT64_MAX) return INT64_MAX;
    return MAX((int64_t)estimate, DISTINCT_EXACT_LIMIT + 1);
}

static int compare_fingerprints(const void *left, const void *right) {
    return COMPARE(*(const uint64_t *)left, *(const uint64_t *)right);
}

static void save_fingerprints(const distinct_counter *counter, buffer *out) {
    uint64_t prints[DISTINCT_EXACT_LIMIT];
    size_t count = 0;
    for (size_t i = 0; i < counter->capacity; i++)
        if (counter->fingerprints[i]) prints[count++] = counter->fingerprints[i];
    qsort(prints, count, sizeof *prints, compare_fingerprints);
    wire_put_unsigned(out, count);
    for (size_t i = 0; i < count; i++) wire_put_word(out, prints[i]);
}

void distinct_counter_save(const distinct_counter *counter, buffer *out) {
    wire_put_unsigned(out, counter->sketch != NULL);
    if (counter->sketch)
        buffer_append(out, (slice){(const char *)counter->sketch->ranks, REGISTERS});
    else
        save_fingerprints(counter, out);
}

static oriel_status load_sketch(distinct_counter *counter, wire_reader *in, oriel_error *err) {
    TRY(become_sketch(counter, err));
    slice ranks = wire_take_exactly(in, REGISTERS);
    for (size_t i = 0; i < ranks.size; i++) {
        uint8_t rank = (uint8_t)ranks.data[i];
        if (rank > HIGHEST_RANK)
            wire_reject(in);
        else
            sketch_raise(counter->sketch, i, rank);
    }
    return ORIEL_OK;
}

oriel_status distinct_counter_load(distinct_counter *counter, wire_reader *in, oriel_error *err) {
    if (wire_take_unsigned(in)) return load_sketch(counter, in, err);
    for (size_t left = wire_take_count(in); left > 0; left--) {
        uint64_t print = wire_take_word(in);
        if (print)
            TRY(add_fingerprint(counter, print, err));
        else
            wire_reject(in);
    }
    return ORIEL_OK;
}

void distinct_counter_release(void *state) {
    distinct_counter *counter = state;
    held_free(counter->fingerprints);
    held_free(counter->sketch);
    *counter = (distinct_counter){0};
}
