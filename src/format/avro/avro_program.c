/* avro_program.c - Matches a writer's schema with the declared types, by ksqlDB's rules.
 *
 * The declared types are finite, so the steps are too, even if the schema is recursive. */
#include "format/avro/avro_program.h"

static oriel_status compile(const avro_type *from, const sql_type *to, arena *a, avro_step *out,
                            oriel_error *err);

static bool scalar_matches(const avro_type *from, type_kind to) {
    bool is_bytes = from->kind == AVRO_BYTES || from->kind == AVRO_FIXED;
    switch (to) {
    case TYPE_BOOLEAN: return from->kind == AVRO_BOOLEAN;
    case TYPE_INT:
    case TYPE_DATE: return from->kind == AVRO_INT;
    case TYPE_TIME: return from->kind == AVRO_INT || from->meaning == TYPE_TIME;
    case TYPE_BIGINT:
    case TYPE_TIMESTAMP: return from->kind == AVRO_INT || from->kind == AVRO_LONG;
    case TYPE_DOUBLE: return from->kind == AVRO_FLOAT || from->kind == AVRO_DOUBLE;
    case TYPE_DECIMAL: return from->meaning == TYPE_DECIMAL;
    case TYPE_STRING: return !is_bytes || from->meaning == TYPE_DECIMAL;
    case TYPE_BYTES: return is_bytes;
    default: return false;
    }
}

static avro_action scalar_action(const avro_type *from, type_kind to) {
    if (!scalar_matches(from, to)) return DO_REFUSE;
    if (from->kind == AVRO_STRING) return DO_STRING;
    if (to == TYPE_STRING || to == TYPE_TIME || from->units_per_ms > 1) return DO_CONVERT;
    if (from->kind == AVRO_DOUBLE) return DO_DOUBLE;
    if (from->kind == AVRO_LONG) return DO_LONG;
    return from->kind == AVRO_INT ? DO_INT : DO_CONVERT;
}

static avro_action choose_action(const avro_type *from, const sql_type *to) {
    if (!to || from->kind == AVRO_NULL) return DO_SKIP;
    if (from->kind <= AVRO_ENUM) return scalar_action(from, to->kind);
    if (to->kind == TYPE_ARRAY && from->kind == AVRO_ARRAY) return DO_ARRAY;
    if (to->kind == TYPE_MAP && (from->kind == AVRO_MAP || from->meaning == TYPE_MAP))
        return DO_MAP;
    if (to->kind != TYPE_STRUCT || !avro_is_struct(from)) return DO_REFUSE;
    return from->kind == AVRO_RECORD ? DO_RECORD : DO_UNION;
}

/* Whether a value of sound structure can still be unfit for its column. */
static bool can_refuse(const avro_step *step) {
    for (size_t i = 0; i < step->step_count; i++)
        if (can_refuse(&step->steps[i])) return true;
    if (step->action != DO_CONVERT) return step->action == DO_REFUSE;
    return step->to->kind == TYPE_TIME || step->from->meaning == TYPE_DECIMAL;
}

static avro_action skip_action(const avro_type *from) {
    switch (from->kind) {
    case AVRO_INT: return DO_SKIP_INT;
    case AVRO_LONG: return DO_SKIP_LONG;
    case AVRO_DOUBLE: return DO_SKIP_DOUBLE;
    case AVRO_BYTES:
    case AVRO_STRING: return DO_SKIP_BYTES;
    default: return DO_SKIP;
    }
}

/* Whether a record can be read must not depend on the columns that a query uses. So a value that
 * nobody wants is only skipped if that would find the same faults. */
static void discard(avro_step *step) {
    step->place = NO_PLACE;
    if (can_refuse(step)) return;
    step->action = skip_action(step->from);
    step->step_count = 0;
}

static oriel_status add_member_step(avro_step *parent, const avro_member *member, size_t place,
                                    arena *a, oriel_error *err) {
    const field *target = place == NO_PLACE ? NULL : &parent->to->fields[place];
    avro_step *step = &parent->steps[parent->step_count++];
    TRY(compile(member->type, target ? target->type : NULL, a, step, err));
    step->name = target ? target->name : member->name;
    step->place = (uint32_t)place;
    if (!target) discard(step);
    return ORIEL_OK;
}

/* A record's field may fill two columns, such as `qty` and QTY. A union's branch fills one. */
static oriel_status compile_members(avro_step *step, arena *a, oriel_error *err) {
    const avro_type *from = step->from;
    const sql_type *to = step->to;
    int *sources;
    TRY(ALLOCATE(a, sources, to->field_count, err));
    for (size_t i = 0; i < to->field_count; i++)
        sources[i] = avro_find_member(from, to->fields[i].name, a);
    TRY(ALLOCATE(a, step->steps, from->member_count + to->field_count, err));
    for (size_t m = 0; m < from->member_count; m++) {
        bool is_used = false;
        for (size_t i = 0; i < to->field_count; i++) {
            if (sources[i] != (int)m || (is_used && from->kind == AVRO_UNION)) continue;
            TRY(add_member_step(step, &from->members[m], i, a, err));
            step->steps[step->step_count - 1].repeats = is_used;
            is_used = true;
        }
        if (!is_used) TRY(add_member_step(step, &from->members[m], NO_PLACE, a, err));
    }
    return arena_check(a, err);
}

static oriel_status compile_items(avro_step *step, arena *a, oriel_error *err) {
    const avro_type *from = step->from;
    step->step_count = step->action == DO_MAP ? 2 : 1;
    TRY(ALLOCATE(a, step->steps, step->step_count, err));
    if (step->action == DO_ARRAY) return compile(from->item, step->to->item, a, step->steps, err);
    TRY(compile(avro_map_keys(from), step->to->key, a, &step->steps[0], err));
    return compile(avro_map_values(from), step->to->item, a, &step->steps[1], err);
}

/* As in ksqlDB, types that do not match spoil the record even if the value is null. */
static oriel_status compile_refusal(avro_step *step, arena *a, oriel_error *err) {
    const char *to =
        kind_is_nested(step->to->kind) ? kind_name(step->to->kind) : type_name(a, step->to);
    step->branch_count = 0;
    step->problem =
        arena_printf(a, "cannot read an Avro %s as %s", avro_type_name(a, step->from), to);
    return arena_check(a, err);
}

static oriel_status compile(const avro_type *from, const sql_type *to, arena *a, avro_step *out,
                            oriel_error *err) {
    *out = (avro_step){.from = avro_unwrap(from), .to = to};
    if (out->from != from) {
        out->branch_count = (uint8_t)from->member_count;
        out->branch = (uint8_t)from->item_branch;
    }
    out->action = choose_action(out->from, to);
    switch (out->action) {
    case DO_REFUSE: return compile_refusal(out, a, err);
    case DO_ARRAY:
    case DO_MAP: return compile_items(out, a, err);
    case DO_RECORD:
    case DO_UNION: return compile_members(out, a, err);
    default: return ORIEL_OK;
    }
}

oriel_status avro_compile(const avro_type *writer, const payload_shape *shape, const bool *wanted,
                          arena *a, avro_step *out, oriel_error *err) {
    if (!shape->is_wrapped) {
        TRY(compile(writer, shape->fields[0].type, a, out, err));
        out->name = shape->fields[0].name;
        return ORIEL_OK;
    }
    const avro_type *whole = avro_unwrap(writer);
    if (!avro_is_struct(whole))
        return fail(err, ORIEL_INVALID_SQL,
                    "it is a bare %s, but the columns are wrapped in a record",
                    avro_type_name(a, whole));
    const sql_type *row = type_struct(a, shape->fields, shape->field_count);
    TRY(row ? compile(writer, row, a, out, err) : fail_nomem(err));
    for (avro_step *step = out->steps; step < out->steps + out->step_count; step++)
        if (step->place != NO_PLACE && !wanted[step->place]) discard(step);
    return ORIEL_OK;
}
