/* avro_resolve.c - Whether one schema can read another's data, by Avro's rules of resolution. */
#include "format/avro/avro.h"

enum { MAX_RECORD_PAIRS = 20000 };

typedef struct type_pair {
    const avro_type *reader, *writer;
} type_pair;

typedef struct resolver {
    arena arena;
    type_pair *pairs; /* Of records that match, or are being matched: any failure is final. */
    size_t pair_count;
    int depth;
    oriel_error *err;
} resolver;

#define refuse(r, ...) fail((r)->err, ORIEL_INVALID_SQL, __VA_ARGS__)

static oriel_status resolve(resolver *r, const avro_type *reader, const avro_type *writer);

/* An alias may have a namespace, which counts as little as a name's. */
static bool has_alias(const json *aliases, const char *name) {
    for (const json *alias = aliases ? aliases->first : NULL; alias; alias = alias->next) {
        if (alias->kind != JSON_STRING || !slice_ends_with(alias->text, name)) continue;
        size_t before = alias->text.size - strlen(name);
        if (before == 0 || alias->text.data[before - 1] == '.') return true;
    }
    return false;
}

static bool is_same_type(const avro_type *reader, const avro_type *writer) {
    const char *name = avro_short_name(writer->name);
    return reader->kind == writer->kind &&
           (strcmp(avro_short_name(reader->name), name) == 0 || has_alias(reader->aliases, name));
}

static bool promotes(avro_kind from, avro_kind to) {
    if (from >= AVRO_INT && to <= AVRO_DOUBLE) return from < to;
    return (from == AVRO_BYTES && to == AVRO_STRING) || (from == AVRO_STRING && to == AVRO_BYTES);
}

static const avro_type *choose_branch(const avro_type *reader, const avro_type *writer) {
    const avro_type *best = NULL;
    for (size_t i = 0; i < reader->member_count; i++) {
        const avro_type *branch = reader->members[i].type;
        if (branch->kind == writer->kind && strcmp(branch->name, writer->name) == 0) return branch;
        if (!best && (is_same_type(branch, writer) || promotes(writer->kind, branch->kind)))
            best = branch;
    }
    return best;
}

static const avro_member *find_written(const avro_member *wanted, const avro_type *writer) {
    int index = avro_find_symbol(writer, slice_of(wanted->name));
    if (index >= 0) return &writer->members[index];
    for (size_t i = 0; wanted->aliases && i < writer->member_count; i++)
        if (has_alias(wanted->aliases, writer->members[i].name)) return &writer->members[i];
    return NULL;
}

static oriel_status resolve_fields(resolver *r, const avro_type *reader, const avro_type *writer) {
    for (size_t i = 0; i < r->pair_count; i++)
        if (r->pairs[i].reader == reader && r->pairs[i].writer == writer) return ORIEL_OK;
    if (r->pair_count == MAX_RECORD_PAIRS)
        return refuse(r, "the schemas are too intricate to compare");
    TRY(APPEND(&r->arena, r->pairs, r->pair_count, ((type_pair){reader, writer}), r->err));
    for (const avro_member *m = reader->members; m < reader->members + reader->member_count; m++) {
        const avro_member *written = find_written(m, writer);
        if (!written && !m->fallback)
            return refuse(r, "the field %s has no default, and the other schema lacks it", m->name);
        oriel_status status = written ? resolve(r, m->type, written->type) : ORIEL_OK;
        if (status == ORIEL_INVALID_SQL) error_prefix(r->err, "field %s", m->name);
        TRY(status);
    }
    return ORIEL_OK;
}

static oriel_status resolve_symbols(resolver *r, const avro_type *reader, const avro_type *writer) {
    for (size_t i = 0; !reader->has_default_symbol && i < writer->member_count; i++)
        if (avro_find_symbol(reader, slice_of(writer->members[i].name)) < 0)
            return refuse(r, "%s lacks the symbol %s, and has no default", reader->name,
                          writer->members[i].name);
    return ORIEL_OK;
}

static oriel_status resolve_alike(resolver *r, const avro_type *reader, const avro_type *writer) {
    if (reader->kind == AVRO_RECORD) return resolve_fields(r, reader, writer);
    if (reader->kind == AVRO_ENUM) return resolve_symbols(r, reader, writer);
    if (reader->item) return resolve(r, reader->item, writer->item);
    if (reader->size == writer->size) return ORIEL_OK;
    return refuse(r, "%s has %zu bytes in one schema and %zu in the other", reader->name,
                  reader->size, writer->size);
}

static oriel_status resolve(resolver *r, const avro_type *reader, const avro_type *writer) {
    if (writer->kind == AVRO_UNION) {
        for (size_t i = 0; i < writer->member_count; i++)
            TRY(resolve(r, reader, writer->members[i].type));
        return ORIEL_OK;
    }
    const avro_type *chosen = reader->kind == AVRO_UNION ? choose_branch(reader, writer) : reader;
    if (chosen && promotes(writer->kind, chosen->kind)) return ORIEL_OK;
    if (!chosen || !is_same_type(chosen, writer))
        return refuse(r, "%s cannot be read as %s", avro_type_name(&r->arena, writer),
                      avro_type_name(&r->arena, avro_unwrap(reader)));
    if (++r->depth > AVRO_MAX_DEPTH) return refuse(r, "the schemas are nested too deep to compare");
    TRY(resolve_alike(r, chosen, writer));
    r->depth--;
    return ORIEL_OK;
}

oriel_status avro_check_reads(const parsed_schema *reader, const parsed_schema *writer,
                              oriel_error *err) {
    resolver r = {.err = err};
    oriel_status status = resolve(&r, avro_root(reader), avro_root(writer));
    arena_release(&r.arena);
    return status;
}
