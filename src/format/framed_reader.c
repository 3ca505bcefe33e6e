/* framed_reader.c - Sorts a batch's payloads by schema, and gives each group to its own reader.
 *
 * A schema is compiled when its id is first met. Decoded values may point into a reader, so none is
 * ever evicted: once those that are kept fill their budget, further ones last for one batch. */
#include <inttypes.h>

#include "format/framed.h"

enum { KEPT_READERS_BYTES = 16 << 20, GUID_MAGIC = 1 };

/* How to read what one schema has written. */
typedef struct known_schema {
    int32_t id;
    payload_reader *reader; /* NULL if it cannot be read, for this reason: */
    const char *problem;
    struct known_schema *next;
} known_schema;

typedef struct framed_reader {
    payload_reader base;
    const payload_shape *shape;
    const bool *wanted;
    cpu_features cpu;
    arena *arena;
    known_schema *kept;
} framed_reader;

static oriel_status compile(const framed_reader *r, int32_t id, arena *a, payload_reader **out,
                            oriel_error *err) {
    const parsed_schema *writer;
    TRY(framed_find_schema(r->shape, id, a, &writer, err));
    oriel_status status =
        framed_language(r->shape)->new_reader(writer, r->shape, r->wanted, r->cpu, a, out, err);
    if (status != ORIEL_INVALID_SQL) return status;
    error_prefix(err, "schema %" PRId32, id);
    return ORIEL_BAD_DATA;
}

/* A failure is kept only if it has used the arena. So an id that the registry lacks, which costs
 * nothing, is asked for again. */
static oriel_status find_reader(framed_reader *r, int32_t id, arena *scratch, known_schema *out,
                                oriel_error *err) {
    for (const known_schema *known = r->kept; known; known = known->next) {
        if (known->id != id) continue;
        *out = *known;
        return ORIEL_OK;
    }
    arena *a = r->arena->held_bytes < KEPT_READERS_BYTES ? r->arena : scratch;
    const char *mark = a->next;
    *out = (known_schema){.id = id, .next = r->kept};
    oriel_status status = compile(r, id, a, &out->reader, err);
    if (status != ORIEL_OK && status != ORIEL_BAD_DATA) return status;
    if (a->next == mark) a = scratch;
    if (status == ORIEL_BAD_DATA) {
        out->reader = NULL;
        out->problem = arena_text(a, slice_of(err->message));
    }
    TRY(arena_check(a, err));
    if (a == scratch) return ORIEL_OK;
    known_schema *copy;
    TRY(ALLOCATE(a, copy, 1, err));
    *copy = *out;
    r->kept = copy;
    return ORIEL_OK;
}

static value explain_frame(const framed_reader *r, slice payload, arena *a) {
    const char *name = r->shape->format->name;
    if (payload.size == 0 || payload.data[0] == FRAME_MAGIC)
        return value_errorf(a, "%zu bytes are too few for %s, which starts with a schema's id",
                            payload.size, name);
    if (payload.data[0] == GUID_MAGIC)
        return value_error("the magic byte is 1: schemas named by GUID are not supported");
    return value_errorf(a, "the magic byte is 0x%02X, but that of %s is 0",
                        (unsigned char)payload.data[0], name);
}

/* The places of a batch, as they are sorted by schema. */
typedef struct sorter {
    const slice *payloads;
    const uint32_t *waiting;
    size_t waiting_count;
    uint32_t *group, *others;
    slice *bodies; /* By place: what follows each frame. */
} sorter;

/* Moves the waiting places that have this id to the group, in order. Returns how many. */
static size_t take_group(sorter *s, int32_t id) {
    const sorter was = *s;
    size_t taken = 0;
    for (size_t i = 0; i < was.waiting_count; i++) {
        uint32_t row = was.waiting[i];
        slice payload = was.payloads[row];
        if (LIKELY(frame_is_valid(payload) && frame_id(payload) == id)) {
            was.bodies[row] = slice_skip(payload, FRAME_BYTES);
            was.group[taken++] = row;
        } else {
            was.others[i - taken] = row;
        }
    }
    s->waiting = s->others;
    s->waiting_count -= taken;
    return taken;
}

static oriel_status read_group(framed_reader *r, int32_t id, payload_batch *group) {
    known_schema known;
    TRY(find_reader(r, id, group->scratch, &known, group->err));
    if (known.reader)
        known.reader->read(known.reader, group);
    else
        for (size_t i = 0; i < group->row_count; i++)
            payload_reject(group, group->rows[i], value_error(known.problem));
    return group->status;
}

static void read_payloads(payload_reader *base, payload_batch *b) {
    framed_reader *r = CONTAINER_OF(base, framed_reader, base);
    if (b->row_count == 0) return;
    sorter s = {
        .payloads = b->payloads,
        .waiting = b->rows,
        .waiting_count = b->row_count,
        .group = ARENA_ARRAY(b->scratch, uint32_t, b->row_count),
        .others = ARENA_ARRAY(b->scratch, uint32_t, b->row_count),
        .bodies = ARENA_ARRAY(b->scratch, slice, (size_t)b->rows[b->row_count - 1] + 1),
    };
    if (!s.group || !s.others || !s.bodies) return;

    while (s.waiting_count > 0 && b->status == ORIEL_OK) {
        slice first = b->payloads[*s.waiting];
        if (!frame_is_valid(first)) {
            payload_reject(b, *s.waiting++, explain_frame(r, first, b->scratch));
            s.waiting_count--;
            continue;
        }
        int32_t id = frame_id(first);
        payload_batch group = *b;
        group.payloads = s.bodies;
        group.rows = s.group;
        group.row_count = take_group(&s, id);
        b->status = read_group(r, id, &group);
        b->has_problems = group.has_problems;
    }
}

oriel_status framed_new_reader(const payload_shape *shape, const bool *wanted, cpu_features cpu,
                               arena *a, payload_reader **out, oriel_error *err) {
    framed_reader *r;
    TRY(ALLOCATE(a, r, 1, err));
    *r = (framed_reader){
        .base.read = read_payloads, .shape = shape, .wanted = wanted, .cpu = cpu, .arena = a};
    *out = &r->base;
    return ORIEL_OK;
}
