/* proto_reader.c - Protobuf payloads straight into columns.
 *
 * Payloads of the same message are read in step. One that drops out is read on its own, which takes
 * fields in any order, decides, and words the problem. A column that is not wanted is still read if
 * that could fail, so that whether a record is readable does not depend on the query. */
#include "format/coerce.h"
#include "format/protobuf/proto_lockstep.h"
#include "format/protobuf/proto_payload.h"

typedef struct program {
    message_binding *binding; /* NULL until a payload is of this message. */
    bool keeps_step;
    proto_lockstep lockstep;
} program;

typedef struct proto_reader {
    payload_reader base;
    proto_payload payload;
    const bool *wanted;
    program *programs; /* By the messages' ordinals. */
    arena *arena;
} proto_reader;

static void keep_needed_columns(message_binding *m, const bool *wanted) {
    size_t kept = 0;
    for (size_t i = 0; i < m->field_count; i++) {
        const field_binding *f = &m->fields[i];
        if (f->source && (wanted[f->index] || !binding_cannot_fail(f))) m->fields[kept++] = *f;
    }
    m->field_count = kept;
}

static oriel_status compile(proto_reader *r, const proto_message *message, program *out,
                            oriel_error *err) {
    sql_type row = proto_payload_row(&r->payload);
    message_binding *m;
    TRY(proto_bind(message, row.fields, row.field_count, r->arena, &m, err));
    if (!r->payload.is_bare_struct) keep_needed_columns(m, r->wanted);
    TRY(finder_attach(m, r->arena, err));
    /* A step takes its field, so no two columns may share a slot. */
    out->keeps_step = !r->payload.is_bare_struct && m->finder->slot_count == m->field_count + 1;
    if (out->keeps_step) TRY(proto_lockstep_plan(m, r->arena, &out->lockstep, err));
    out->binding = m;
    return ORIEL_OK;
}

/* Takes the payload's indexes, if it has any. Returns NULL if they are no good. */
static inline const proto_message *open_payload(const proto_reader *r, slice bytes,
                                                proto_cursor *out) {
    const proto_scope *scope = &r->payload.file->scope;
    *out = proto_cursor_on(bytes);
    if (!r->payload.has_indexes) return scope->messages;
    if (UNLIKELY(bytes.size == 0 || bytes.data[0] != 0 || scope->message_count == 0))
        return proto_take_indexes(out, r->payload.file);
    out->at++;
    return scope->messages;
}

/* Each of these two returns an error, or NULL. */
static value read_columns(const message_binding *m, slice bytes, payload_batch *b, size_t row) {
    const char *problem = finder_pass(m->finder, bytes);
    if (problem) return proto_malformed(m->message, problem, b->scratch);
    for (size_t i = 0; i < m->field_count; i++) {
        const field_binding *f = &m->fields[i];
        value v = proto_read_field(m->finder, f, b->scratch);
        if (value_is_error(v)) return coerce_blame_column(b->scratch, f->name, v);
        if (b->columns[f->index]) b->columns[f->index][row] = v;
    }
    return VALUE_NULL;
}

static value read_bare_struct(const message_binding *m, slice bytes, payload_batch *b, size_t row) {
    value v = proto_read_struct(m, bytes, b->scratch);
    if (value_is_error(v)) return v;
    if (b->columns[0]) b->columns[0][row] = v;
    return VALUE_NULL;
}

static void read_alone(const proto_reader *r, const message_binding *m, payload_batch *b,
                       size_t row) {
    proto_cursor c;
    open_payload(r, b->payloads[row], &c);
    value error = (r->payload.is_bare_struct ? read_bare_struct
                                             : read_columns)(m, slice_between(c.at, c.end), b, row);
    if (value_is_error(error)) payload_reject(b, row, error);
}

static oriel_status read_group(proto_reader *r, const proto_message *message, proto_lane *lanes,
                               size_t count, payload_batch *b) {
    if (!message) {
        for (size_t i = 0; i < count; i++)
            payload_reject(
                b, lanes[i].row,
                value_errorf(b->scratch, "not valid Protobuf: %s", lanes[i].cursor.problem));
        return ORIEL_OK;
    }
    program *p = &r->programs[message->ordinal];
    if (!p->binding) TRY(compile(r, message, p, b->err));
    if (p->keeps_step) proto_lockstep_read(&p->lockstep, lanes, count, b);
    for (size_t i = 0; i < count; i++)
        if (!p->keeps_step || lanes[i].cursor.problem) read_alone(r, p->binding, b, lanes[i].row);
    return ORIEL_OK;
}

static void read_payloads(payload_reader *base, payload_batch *b) {
    proto_reader *r = CONTAINER_OF(base, proto_reader, base);
    proto_lane lanes[LANE_COUNT];
    for (size_t first = 0; first < b->row_count && b->status == ORIEL_OK;) {
        const proto_message *message = NULL;
        size_t count = 0, most = MIN(LANE_COUNT, b->row_count - first);
        for (; count < most; count++) {
            proto_lane *l = &lanes[count];
            l->row = b->rows[first + count];
            const proto_message *own = open_payload(r, b->payloads[l->row], &l->cursor);
            if (count > 0 && own != message) break;
            message = own;
        }
        b->status = read_group(r, message, lanes, count, b);
        first += count;
    }
}

oriel_status proto_new_reader(proto_payload payload, const bool *wanted, arena *a,
                              payload_reader **out, oriel_error *err) {
    proto_reader *r;
    TRY(ALLOCATE(a, r, 1, err));
    *r = (proto_reader){
        .base.read = read_payloads, .payload = payload, .wanted = wanted, .arena = a};
    *out = &r->base;
    return ALLOCATE(a, r->programs, payload.file->ordinal_count, err);
}
