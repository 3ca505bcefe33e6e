/* json_reader.c - JSON payloads straight into columns, directed by the schema.
 *
 * There are four ways to read a payload, and each takes what the one before it gave up on:
 *
 *   1. In step with others of the same shape: json_lockstep.c.
 *   2. In step with others whose members are known, in any order: json_mixed.c.
 *   3. On its own, in one pass that takes members in any order and learns their shape.
 *   4. As a tree.
 *
 * The first three check everything but convert only what is wanted, and they only ever accept. At
 * anything that is wrong or in doubt they return false. The tree decides, and words the problem.
 *
 * The ALWAYS_INLINE bodies are instantiated for each kernel at the end of the file. They keep the
 * cursor in registers, which is why nothing that is out of line gets its address. */
#include "data/map.h"
#include "format/coerce.h"
#include "format/json_mixed.h"
#include "format/json_number.h"

struct json_reader {
    payload_reader base;
    cpu_features cpu;
    void (*read_object)(json_reader *r, payload_batch *b, size_t row);
    json_value_reader *read_container;
    const payload_shape *shape;
    json_members *columns;
    json_mixed *mixed;
    coercion how;
};

static NEVER_INLINE bool coerce_scalar(const json_reader *r, const json_target *target,
                                       json_kind kind, slice text, value *out) {
    json node = {.kind = kind, .source = text, .text = text};
    *out = coerce_json(r->how, &node, target->type);
    return !value_is_error(*out);
}

static ALWAYS_INLINE bool read_string(json_reader *r, const json_target *target, json_cursor *c,
                                      cpu_features cpu, value *out) {
    json_string string;
    if (UNLIKELY(!json_take_string(c, cpu, &string))) return false;
    if (target->passes_anything) return true;
    slice text = UNLIKELY(string.has_escapes) ? json_string_text(string, r->how.arena) : string.raw;
    if (target->type->kind != TYPE_STRING) return coerce_scalar(r, target, JSON_STRING, text, out);
    *out = value_string(text);
    return true;
}

static ALWAYS_INLINE bool read_number(json_reader *r, const json_target *target, json_cursor *c,
                                      cpu_features cpu, value *out) {
    const char *start = c->at;
    json_number number;
    if (UNLIKELY(!json_take_number(c, cpu, &number))) return false;
    if (target->passes_numbers || LIKELY(json_number_to_value(&number, target->number_type, out)))
        return true;
    return coerce_scalar(r, target, JSON_NUMBER, slice_between(start, c->at), out);
}

static ALWAYS_INLINE bool read_word(json_reader *r, const json_target *target, json_cursor *c,
                                    value *out) {
    const char *start = c->at;
    *out = VALUE_NULL;
    if (json_take_word(c, "null")) return true;
    bool truth = json_take_word(c, "true");
    if (!truth && !json_take_word(c, "false")) return false;
    *out = value_boolean(truth);
    if (target->passes_anything || target->type->kind == TYPE_BOOLEAN) return true;
    return coerce_scalar(r, target, truth ? JSON_TRUE : JSON_FALSE, slice_between(start, c->at),
                         out);
}

/* Unless the target is wanted, what this leaves in `out` means nothing. */
static ALWAYS_INLINE bool read_value(json_reader *r, const json_target *target, json_cursor *c,
                                     int depth, cpu_features cpu, value *out) {
    if (UNLIKELY(*c->at <= ' ')) json_skip_space(c);
    char first = *c->at;
    if (first == '"') {
        c->at++;
        return read_string(r, target, c, cpu, out);
    }
    if (LIKELY(first <= '9')) return read_number(r, target, c, cpu, out);
    if (first != '{' && first != '[') return read_word(r, target, c, out);
    c->at = r->read_container(r, target, *c, depth, out);
    return c->at != NULL;
}

/* Reads a member that was not expected, up to its value, and learns its lead. */
static ALWAYS_INLINE known_member *learn_member(json_reader *r, json_members *members,
                                                json_cursor *c, cpu_features cpu) {
    const char *start = c->at;
    json_string name;
    if (!json_take_name(c, cpu, &name)) return NULL;
    json_skip_space(c);
    known_member *member = json_members_find(members, name, r->how.arena, cpu);
    if (!member || member->is_ambiguous) return NULL;
    memcpy(member->lead, start, sizeof member->lead);
    slice lead = slice_between(start, c->at);
    bool has_spaces = lead.size > name.raw.size + strlen("\"\":");
    member->lead_size = has_spaces ? json_lead_size(lead) : lead.size;
    return member;
}

/* Reads an object after its opening brace. The columns go to `row`, a STRUCT's fields to `items`.
 */
static ALWAYS_INLINE bool read_members(json_reader *r, json_members *members, json_cursor *c,
                                       int depth, cpu_features cpu, size_t row, value *items) {
    if (UNLIKELY(*c->at != '"') && json_take(c, '}')) return true;
    known_member *previous = &members->start;
    members->latest_count = 0;
    do {
        members->latest_count++;
        known_member *member = previous->next;
        if (LIKELY(scan_has_prefix(c->at, member->lead, member->lead_size, cpu))) {
            c->at += member->lead_size;
        } else {
            member = learn_member(r, members, c, cpu);
            if (!member) return false;
            previous->next = member;
        }
        previous = member;
        const json_target *target = member->target;
        value unwanted, *out = &unwanted;
        if (target->is_wanted) out = items ? &items[target->index] : &target->column[row];
        if (UNLIKELY(!read_value(r, target, c, depth, cpu, out))) return false;
    } while (json_take(c, ','));
    return json_take(c, '}');
}

static ALWAYS_INLINE bool read_struct(json_reader *r, const json_target *target, json_cursor *c,
                                      int depth, cpu_features cpu, value *out) {
    size_t count = target->is_wanted ? target->type->field_count : 0;
    value *items = arena_zeroed(r->how.arena, count, sizeof *items);
    if (!items) return false;
    *out = value_nested(TYPE_STRUCT, items, count);
    return read_members(r, target->members, c, depth, cpu, 0, items);
}

static inline void collect(buffer *items, value item) {
    buffer_append(items, (slice){(const char *)&item, sizeof item});
}

/* Reads the children of an array or an object, which all have one target. If that is wanted they
 * are added to `items`, each after its name if it has one. */
static ALWAYS_INLINE bool read_children(json_reader *r, const json_target *target, char closer,
                                        json_cursor *c, int depth, cpu_features cpu,
                                        buffer *items) {
    if (json_take(c, closer)) return true;
    do {
        if (closer == '}') {
            json_string name;
            if (!json_take_name(c, cpu, &name)) return false;
            if (target->is_wanted)
                collect(items, value_string(json_string_text(name, r->how.arena)));
        }
        value item;
        if (!read_value(r, target, c, depth, cpu, &item)) return false;
        if (target->is_wanted) collect(items, item);
    } while (json_take(c, ','));
    return json_take(c, closer) && !items->exhausted;
}

/* The value of a container that has been read as `source`, and whose children are in `items`. */
static value make_container(const json_reader *r, const sql_type *type, slice source,
                            const buffer *items) {
    const value *values = (const void *)buffer_slice(items).data;
    size_t count = items->size / sizeof(value);
    if (type->kind == TYPE_ARRAY) return value_nested(TYPE_ARRAY, values, count);
    if (type->kind == TYPE_MAP) return map_build(r->how.arena, values, count / 2);
    const json *tree;
    oriel_error err;
    if (json_parse(r->how.arena, source, &tree, &err) != ORIEL_OK) return VALUE_NO_MEMORY;
    return coerce_json(r->how, tree, type);
}

static ALWAYS_INLINE const char *read_container(json_reader *r, const json_target *target,
                                                json_cursor c, int depth, cpu_features cpu,
                                                value *out) {
    const char *start = c.at++;
    type_kind kind = target->type->kind;
    bool is_object = *start == '{';
    bool fits = is_object ? kind == TYPE_MAP || kind == TYPE_STRUCT : kind == TYPE_ARRAY;
    if (depth == JSON_MAX_DEPTH || !(fits || kind == TYPE_STRING)) return NULL;
    if (kind == TYPE_STRUCT) return read_struct(r, target, &c, depth + 1, cpu, out) ? c.at : NULL;

    const json_target *child = fits ? target->item : &json_undeclared;
    buffer items = buffer_in(r->how.arena);
    if (!read_children(r, child, is_object ? '}' : ']', &c, depth + 1, cpu, &items)) return NULL;
    if (!target->is_wanted) return c.at;
    *out = make_container(r, target->type, slice_between(start, c.at), &items);
    return value_is_error(*out) ? NULL : c.at;
}

static void fill_from_tree(const json_reader *r, const json *root, payload_batch *b, size_t row) {
    for (size_t i = 0; i < r->shape->field_count; i++) {
        const field *f = &r->shape->fields[i];
        const json *node = root;
        if (r->shape->is_wrapped)
            node = coerce_find_field(r->how, root, r->shape->fields, r->shape->field_count, i);
        r->columns->targets[i].is_met |= node != NULL;
        value v = coerce_json(r->how, node, f->type);
        if (value_is_error(v)) {
            payload_reject(b, row, coerce_blame_column(b->scratch, f->name, v));
            return;
        }
        if (b->columns[i]) b->columns[i][row] = v;
    }
}

static NEVER_INLINE void read_as_tree(const json_reader *r, payload_batch *b, size_t row) {
    const json *root;
    oriel_error err;
    if (json_parse(b->scratch, b->payloads[row], &root, &err) != ORIEL_OK)
        payload_reject(b, row, value_errorf(b->scratch, "%s", err.message));
    else if (!r->shape->is_wrapped || root->kind == JSON_OBJECT)
        fill_from_tree(r, root, b, row);
    else if (root->kind == JSON_NULL)
        b->flags[row] |= b->absent_flag;
    else
        payload_reject(b, row, value_error("expected a JSON object with a member for each column"));
}

static ALWAYS_INLINE void read_object(json_reader *r, payload_batch *b, size_t row,
                                      cpu_features cpu) {
    json_cursor c = json_cursor_on(b->payloads[row]);
    bool is_read = json_take(&c, '{') && read_members(r, r->columns, &c, 1, cpu, row, NULL);
    if (UNLIKELY(!is_read || !json_take_end(&c))) read_as_tree(r, b, row);
}

/* Such values are short or are containers, so this needs no kernel of its own. */
static const char *read_lone_value(json_reader *r, const json_target *target, json_cursor c,
                                   int depth, value *out) {
    return read_value(r, target, &c, depth, CPU_BASELINE, out) ? c.at : NULL;
}

static void read_bare_values(json_reader *r, payload_batch *b) {
    const json_target *target = &r->columns->targets[0];
    FOR_EACH_ROW (b, row) {
        json_cursor c = json_cursor_on(b->payloads[row]);
        value unwanted, *out = target->is_wanted ? &target->column[row] : &unwanted;
        c.at = read_lone_value(r, target, c, 0, out);
        if (!c.at || !json_take_end(&c)) read_as_tree(r, b, row);
    }
}

/* One payload before each group sets its shape, so a rare shape is rarely the one expected. */
static void read_objects(json_reader *r, payload_batch *b) {
    json_lockstep step = {r->columns, b->payloads, read_lone_value, r};
    lane_group group;
    for (size_t first = 0; first < b->row_count; first += 1 + LANE_COUNT) {
        r->read_object(r, b, b->rows[first]);
        lanes_fill(&group, b, first + 1);
        json_lockstep_read(&step, &group, r->cpu);
        json_mixed_read(r->mixed, &step, &group, r->cpu);
        for (const lane *l = group.live_end; l < group.end; l++) r->read_object(r, b, l->row);
    }
}

static void read_payloads(payload_reader *base, payload_batch *b) {
    json_reader *r = CONTAINER_OF(base, json_reader, base);
    r->how.arena = b->scratch;
    r->how.doubts = b->doubts;
    for (size_t i = 0; i < r->shape->field_count; i++)
        r->columns->targets[i].column = b->columns[i];
    if (r->shape->is_wrapped)
        read_objects(r, b);
    else
        read_bare_values(r, b);
    for (size_t i = 0; r->shape->is_line && i < r->shape->field_count; i++)
        b->is_met[i] = r->columns->targets[i].is_met;
}

static void read_object_portable(json_reader *r, payload_batch *b, size_t row) {
    read_object(r, b, row, CPU_BASELINE);
}

static const char *read_container_portable(json_reader *r, const json_target *target, json_cursor c,
                                           int depth, value *out) {
    return read_container(r, target, c, depth, CPU_BASELINE, out);
}

#if HAVE_VECTORS
TARGET_VECTORS static void read_object_vector(json_reader *r, payload_batch *b, size_t row) {
    read_object(r, b, row, CPU_VECTORS);
}

TARGET_VECTORS static const char *read_container_vector(json_reader *r, const json_target *target,
                                                        json_cursor c, int depth, value *out) {
    return read_container(r, target, c, depth, CPU_VECTORS, out);
}
#endif

oriel_status json_new_reader(const payload_shape *shape, const bool *wanted, cpu_features cpu,
                             arena *a, payload_reader **out, oriel_error *err) {
    json_reader *r;
    TRY(ALLOCATE(a, r, 1, err));
    r->base.read = read_payloads;
    r->cpu = cpu;
    r->read_object = SCAN_KERNEL(cpu, read_object);
    r->read_container = SCAN_KERNEL(cpu, read_container);
    r->mixed = json_mixed_new(a);
    if (!r->mixed) return fail_nomem(err);
    r->shape = shape;
    r->how = coercion_for(shape, a);
    *out = &r->base;
    return json_members_new(shape->fields, shape->field_count, wanted, shape->is_strict, a,
                            &r->columns, err);
}
