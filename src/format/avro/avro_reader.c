/* avro_reader.c - Runs a program over payloads. Strings point into them, and only nested values and
 * conversions take room in the batch's arena. Bytes after the value are ignored, as in Java. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/calendar.h"
#include "data/decimal.h"
#include "data/map.h"
#include "format/avro/avro_program.h"
#include "format/scalar_text.h"

typedef struct avro_reader {
    payload_reader base;
    avro_step root;
    bool is_wrapped, is_raw, keeps_step;
} avro_reader;

/* Takes the branch of a union with null. */
static bool is_present(avro_input *in, const avro_step *step) {
    return step->branch_count == 0 || avro_take_index(in, step->branch_count) == step->branch;
}

/* The double with the fewest digits that stands for a float, so that 1.1 prints as 1.1. */
static double shorten_float(double real) {
    for (int decimals = 0; isfinite(real) && decimals < 9; decimals++) {
        char text[NUMBER_TEXT_BYTES];
        snprintf(text, sizeof text, "%.*e", decimals, real);
        if (strtof(text, NULL) == (float)real) return strtod(text, NULL);
    }
    return real;
}

static value as_string(arena *a, const avro_type *from, value v) {
    if (v.kind == TYPE_STRING) return v;
    buffer text = buffer_in(a);
    if (from->kind == AVRO_FLOAT) v.real = shorten_float(v.real);
    append_scalar(&text, v, TIMES_AS_NUMBERS);
    return value_from_buffer(TYPE_STRING, &text);
}

static value as_integer(const avro_type *from, value v, type_kind kind) {
    int64_t integer = kind == from->meaning ? floor_div(v.integer, from->units_per_ms) : v.integer;
    if (kind == TYPE_TIME && (integer < 0 || integer > MS_PER_DAY))
        return value_error("the time is not from 0 to 86400000 ms");
    return value_integer(kind, integer);
}

static value convert(avro_input *in, const avro_step *step, value v) {
    if (in->problem) return VALUE_NULL;
    const sql_type *to = step->to;
    if (to->kind == TYPE_STRING)
        v = as_string(in->arena, step->from, v);
    else if (to->kind == TYPE_DECIMAL)
        v = decimal_fit(in->arena, v, to, ROUND_NEVER);
    else if (kind_is_integer(v.kind))
        v = as_integer(step->from, v, to->kind);
    return value_is_error(v) ? avro_fail(in, v) : v;
}

/* A BYTES column takes a decimal's bytes as they are. */
static value read_scalar(avro_input *in, const avro_step *step) {
    const avro_type *from = step->from;
    if (step->to->kind != TYPE_BYTES) return convert(in, step, avro_take_scalar(in, from));
    slice bytes = from->kind == AVRO_FIXED ? avro_take_fixed(in, from->size) : avro_take_bytes(in);
    return value_text(TYPE_BYTES, bytes);
}

/* It at least doubles, since a writer may put each item in a block of its own. */
static value *make_room(avro_input *in, value *items, size_t count, size_t more, size_t *capacity) {
    if (count + more <= *capacity) return items;
    *capacity = MAX(count + more, 2 * count);
    value *moved = ARENA_ARRAY(in->arena, value, *capacity);
    if (!moved) avro_fail(in, VALUE_NO_MEMORY);
    if (moved && count > 0) memcpy(moved, items, count * sizeof *items);
    return moved;
}

/* The steps take turns, so a map's keys and values come out in pairs. */
static value read_collection(avro_input *in, const avro_step *step) {
    static value none[1];
    value *items = none;
    size_t count = 0, capacity = 0, width = step->step_count;
    for (size_t more; (more = avro_take_count(in, step->from) * width) > 0;) {
        items = make_room(in, items, count, more, &capacity);
        for (size_t end = count + more; count < end && !in->problem; count++)
            items[count] = avro_run(in, &step->steps[count & (width - 1)]);
    }
    if (in->problem) return VALUE_NULL;
    if (step->action == DO_ARRAY) return value_nested(TYPE_ARRAY, items, count);
    value map = map_build(in->arena, items, count / 2);
    return value_is_error(map) ? avro_fail(in, map) : map;
}

typedef struct step_range {
    const avro_step *first, *end;
} step_range;

/* Those that the data goes on with: all of a record's, or one of a union's. */
static step_range take_members(avro_input *in, const avro_step *step) {
    if (step->action == DO_RECORD) return (step_range){step->steps, step->steps + step->step_count};
    const avro_step *chosen = &step->steps[avro_take_index(in, step->step_count)];
    return (step_range){chosen, in->problem ? chosen : chosen + 1};
}

static bool is_null_branch(const avro_step *step, step_range members) {
    return step->action == DO_UNION && members.first - step->steps == step->from->null_branch;
}

/* *start is where the member before has started. */
static value run_member(avro_input *in, const avro_step *member, const char **start) {
    if (UNLIKELY(member->repeats)) in->at = *start;
    *start = in->at;
    return avro_run(in, member);
}

static void blame(avro_input *in, const char *what, const avro_step *member) {
    in->problem = value_errorf(in->arena, "%s %s: %s", what, member->name, in->problem).bytes;
}

static value read_struct(avro_input *in, const avro_step *step) {
    step_range members = take_members(in, step);
    if (is_null_branch(step, members)) return VALUE_NULL;
    value *fields = arena_zeroed(in->arena, step->to->field_count, sizeof(value));
    if (!fields) return avro_fail(in, VALUE_NO_MEMORY);
    const char *start = in->at;
    for (const avro_step *member = members.first; member < members.end && !in->problem; member++) {
        value v = run_member(in, member, &start);
        if (member->place != NO_PLACE) fields[member->place] = v;
        if (in->problem) blame(in, "field", member);
    }
    return value_nested(TYPE_STRUCT, fields, step->to->field_count);
}

static value read_nested(avro_input *in, const avro_step *step) {
    value v = VALUE_NULL;
    if (avro_descend(in))
        v = step->to->kind == TYPE_STRUCT ? read_struct(in, step) : read_collection(in, step);
    in->depth--;
    return v;
}

value avro_run(avro_input *in, const avro_step *step) {
    if (!is_present(in, step)) return VALUE_NULL;
    switch (step->action) {
    case DO_INT: return value_integer(step->to->kind, avro_take_int(in));
    case DO_LONG: return value_integer(step->to->kind, avro_take_long(in));
    case DO_DOUBLE: return value_double(avro_take_double(in));
    case DO_STRING: return avro_string_of(in, avro_take_bytes(in));
    case DO_CONVERT: return read_scalar(in, step);
    case DO_REFUSE: return avro_fail(in, value_error(step->problem));
    case DO_ARRAY:
    case DO_MAP:
    case DO_RECORD:
    case DO_UNION: return read_nested(in, step);
    default: avro_skip(in, step->from); return VALUE_NULL;
    }
}

/* Returns whether the payload stands for anything but null. */
static bool read_columns(avro_input *in, const avro_step *root, value *const *columns, size_t row) {
    if (!is_present(in, root)) return false;
    step_range members = take_members(in, root);
    if (UNLIKELY(in->problem || is_null_branch(root, members))) return false;
    const char *start = in->at;
    for (const avro_step *member = members.first; member < members.end; member++) {
        value v = run_member(in, member, &start);
        if (member->place != NO_PLACE) columns[member->place][row] = v;
        if (LIKELY(!in->problem)) continue;
        blame(in, member->to ? "column" : "field", member);
        break;
    }
    return true;
}

static value read_raw(avro_input *in, const avro_step *step) {
    slice bytes = slice_between(in->at, in->end);
    if (step->action == DO_REFUSE) return avro_run(in, step);
    if (step->to->kind == TYPE_BYTES) return value_text(TYPE_BYTES, bytes);
    return convert(in, step, avro_value_of_bytes(in, step->from, bytes));
}

static bool read_bare(avro_input *in, const avro_reader *r, value *column, size_t row) {
    value v = r->is_raw ? read_raw(in, &r->root) : avro_run(in, &r->root);
    if (column) column[row] = v;
    if (in->problem) blame(in, "column", &r->root);
    return !value_is_null(v);
}

static void read_alone(const avro_reader *r, payload_batch *b, size_t row) {
    avro_input in = avro_input_of(b->payloads[row], b->scratch);
    bool is_there = r->is_wrapped ? read_columns(&in, &r->root, b->columns, row)
                                  : read_bare(&in, r, b->columns[0], row);
    if (in.problem)
        payload_reject(b, row, value_error(in.problem));
    else if (!is_there)
        b->flags[row] |= b->absent_flag;
}

static void read_payloads(payload_reader *base, payload_batch *b) {
    const avro_reader *r = CONTAINER_OF(base, avro_reader, base);
    lane_group group;
    for (size_t first = 0; first < b->row_count; first += LANE_COUNT) {
        lanes_fill(&group, b, first);
        if (r->keeps_step) avro_read_in_step(&r->root, &group, b);
        for (lane *l = r->keeps_step ? group.live_end : group.lanes; l < group.end; l++)
            read_alone(r, b, l->row);
    }
}

oriel_status avro_new_reader(const parsed_schema *writer, const payload_shape *shape,
                             const bool *wanted, UNUSED cpu_features cpu, arena *a,
                             payload_reader **out, oriel_error *err) {
    avro_reader *r;
    TRY(ALLOCATE(a, r, 1, err));
    r->base.read = read_payloads;
    r->is_wrapped = shape->is_wrapped;
    r->is_raw = avro_is_raw(avro_root(writer));
    *out = &r->base;
    TRY(avro_compile(avro_root(writer), shape, wanted, a, &r->root, err));
    r->keeps_step = r->is_wrapped && avro_can_keep_step(&r->root);
    return ORIEL_OK;
}
