/* proto_link.c - Gives every type its full name, finds the types that fields name, and checks all
 * that the readers and writers rely on. So it trusts neither parser. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/number.h"
#include "base/take.h"
#include "format/protobuf/proto_lexer.h"
#include "format/protobuf/proto_schema.h"

enum { MAX_FULL_NAME_BYTES = 1000 };

/* A message, an enum or a field. */
typedef struct symbol {
    const char *name; /* Its full name after a dot. */
    const proto_message *message;
    const proto_enum *enumeration;
} symbol;

typedef struct linker {
    symbol *symbols; /* In order of name, once all are declared. */
    size_t symbol_count, message_count;
    bool is_proto3; /* Of the file at hand. */
    arena *arena;
    oriel_error *err;
} linker;

#define refuse(l, ...) fail((l)->err, ORIEL_INVALID_SQL, __VA_ARGS__)

/* Completes the symbol's name, and adds it. */
static oriel_status declare(linker *l, const char *scope, symbol *s) {
    if (!s->name || !proto_is_identifier(slice_of(s->name)))
        return refuse(l, "a name is missing, or is not an identifier");
    if (strlen(scope) + strlen(s->name) >= MAX_FULL_NAME_BYTES)
        return refuse(l, "a full name is longer than %d characters", MAX_FULL_NAME_BYTES);
    s->name = arena_printf(l->arena, "%s%s.%s", *scope ? "." : "", scope, s->name);
    if (!s->name) return fail_nomem(l->err);
    return APPEND(l->arena, l->symbols, l->symbol_count, *s, l->err);
}

static oriel_status declare_scope(linker *l, const char *name, proto_scope *scope) {
    for (size_t i = 0; i < scope->enum_count; i++) {
        const proto_enum *e = &scope->enums[i];
        TRY(declare(l, name, &(symbol){.name = e->name, .enumeration = e}));
        if (e->constant_count == 0) return refuse(l, "the enum %s has no values", e->name);
    }
    for (size_t i = 0; i < scope->message_count; i++) {
        proto_message *m = &scope->messages[i];
        symbol declared = {.name = m->name, .message = m};
        TRY(declare(l, name, &declared));
        m->full_name = declared.name + 1;
        m->ordinal = l->message_count++;
        for (size_t j = 0; j < m->field_count; j++)
            TRY(declare(l, m->full_name, &(symbol){.name = m->fields[j].name}));
        TRY(declare_scope(l, m->full_name, &m->nested));
    }
    return ORIEL_OK;
}

static int compare_symbols(const void *a, const void *b) {
    return strcmp(((const symbol *)a)->name, ((const symbol *)b)->name);
}

static oriel_status sort_symbols(linker *l) {
    if (l->symbol_count > 0) qsort(l->symbols, l->symbol_count, sizeof(symbol), compare_symbols);
    for (size_t i = 1; i < l->symbol_count; i++)
        if (compare_symbols(&l->symbols[i - 1], &l->symbols[i]) == 0)
            return refuse(l, "%s is declared twice", l->symbols[i].name + 1);
    return ORIEL_OK;
}

static const symbol *find_type_in(const linker *l, slice scope, const char *name) {
    char full_name[2 * MAX_FULL_NAME_BYTES];
    snprintf(full_name, sizeof full_name, "%s%.*s.%s", scope.size ? "." : "", SLICE_ARGS(scope),
             name);
    const symbol *found = bsearch(&(symbol){.name = full_name}, l->symbols, l->symbol_count,
                                  sizeof(symbol), compare_symbols);
    return found && (found->message || found->enumeration) ? found : NULL;
}

/* Looks in the scope, and then in each that encloses it. */
static const symbol *find_type(const linker *l, slice scope, const char *name) {
    if (name[0] == '.') return find_type_in(l, slice_of(""), name + 1);
    for (;;) {
        const symbol *found = find_type_in(l, scope, name);
        if (found || scope.size == 0) return found;
        const char *dot = memrchr(scope.data, '.', scope.size);
        scope.size = dot ? (size_t)(dot - scope.data) : 0;
    }
}

static oriel_status resolve_type(linker *l, const proto_message *m, proto_field *f) {
    if (proto_types[f->type].keyword) return ORIEL_OK;
    if (!f->type_name) return refuse(l, "it has no type");
    const symbol *found = find_type(l, slice_of(m->full_name), f->type_name);
    if (!found) return refuse(l, "the type %s is neither declared nor imported", f->type_name);
    f->type_name = found->name;
    f->message = found->message;
    f->enumeration = found->enumeration;
    if (f->type != PROTO_GROUP || f->enumeration) f->type = f->message ? PROTO_MESSAGE : PROTO_ENUM;
    return ORIEL_OK;
}

static bool parse_default_real(slice text, proto_type type, uint64_t *bits) {
    double real = NAN;
    if (text_is(text, "inf") || text_is(text, "-inf"))
        real = text.data[0] == '-' ? -INFINITY : INFINITY;
    else if (!text_is(text, "nan") && !parse_double(text, &real))
        return false;
    *bits = type == PROTO_FLOAT ? float_to_bits((float)real) : double_to_bits(real);
    return true;
}

static bool parse_default_integer(slice text, proto_type type, uint64_t *bits) {
    bool is_negative = take_char(&text, '-');
    if (!proto_parse_unsigned(text, bits)) return false;
    if (is_negative) *bits = -*bits;
    if (proto_types[type].same_wire == PROTO_SINT64) *bits = zigzag_encode((int64_t)*bits);
    return true;
}

/* A default, as it would be on the wire. */
static bool parse_default(const proto_field *f, wire_value *out) {
    slice text = f->default_text;
    *out = (wire_value){text.data, text.size};
    if (f->message || proto_is_repeated(f)) return false;
    if (f->enumeration) {
        const proto_constant *constant = proto_find_constant(f->enumeration, text);
        if (constant) out->bits = (uint64_t)constant->number;
        return constant != NULL;
    }
    switch (proto_types[f->type].kind) {
    case TYPE_BOOLEAN:
        out->bits = text_is(text, "true");
        return out->bits || text_is(text, "false");
    case TYPE_DOUBLE: return parse_default_real(text, f->type, &out->bits);
    case TYPE_INT:
    case TYPE_BIGINT: return parse_default_integer(text, f->type, &out->bits);
    default: return true;
    }
}

static oriel_status link_field(linker *l, const proto_message *m, proto_field *f) {
    TRY(resolve_type(l, m, f));
    if (f->number < 1 || f->number > PROTO_MAX_NUMBER)
        return refuse(l, "its number is not from 1 to %d", PROTO_MAX_NUMBER);
    if (f->is_in_oneof && (f->oneof >= m->oneof_count || f->label != LABEL_OPTIONAL))
        return refuse(l, "it cannot be in that oneof");
    if (l->is_proto3 && (f->label == LABEL_REQUIRED || f->default_text.data))
        return refuse(l, "proto3 has neither required fields nor defaults");
    f->is_packed = proto_can_pack(f) &&
                   (f->packing == PACKING_UNSTATED ? l->is_proto3 : f->packing == PACKING_ON);
    bool is_nullable = f->message || f->is_in_oneof || f->is_proto3_optional ||
                       (!l->is_proto3 && !m->is_map_entry);
    f->has_presence = is_nullable || m->is_map_entry;
    if (!is_nullable) f->fallback.start = "";
    if (f->default_text.data && !parse_default(f, &f->fallback))
        return refuse(l, "its default does not suit its type");
    return ORIEL_OK;
}

static int compare_numbers(const void *a, const void *b) {
    return COMPARE(((const numbered_field *)a)->number, ((const numbered_field *)b)->number);
}

static oriel_status order_by_number(linker *l, proto_message *m) {
    TRY(ALLOCATE(l->arena, m->by_number, m->field_count, l->err));
    for (size_t i = 0; i < m->field_count; i++)
        m->by_number[i] = (numbered_field){m->fields[i].number, (uint32_t)i};
    qsort(m->by_number, m->field_count, sizeof *m->by_number, compare_numbers);
    for (size_t i = 1; i < m->field_count; i++)
        if (m->by_number[i - 1].number == m->by_number[i].number)
            return refuse(l, "%s has two fields with the number %u", m->full_name,
                          m->by_number[i].number);
    return ORIEL_OK;
}

static oriel_status link_message(linker *l, proto_message *m) {
    for (size_t i = 0; i < m->field_count; i++) {
        oriel_status status = link_field(l, m, &m->fields[i]);
        if (status != ORIEL_OK)
            error_prefix(l->err, "field %s.%s", m->full_name, m->fields[i].name);
        TRY(status);
    }
    for (size_t i = 0; i < m->oneof_count; i++)
        m->oneofs[i].member_name = arena_printf(l->arena, "%s_%zu", m->oneofs[i].name, i);
    TRY(arena_check(l->arena, l->err));
    return order_by_number(l, m);
}

static oriel_status link_scope(linker *l, proto_scope *scope) {
    for (size_t i = 0; i < scope->message_count; i++) {
        TRY(link_message(l, &scope->messages[i]));
        TRY(link_scope(l, &scope->messages[i].nested));
    }
    return ORIEL_OK;
}

oriel_status proto_link(proto_file *files, size_t count, arena *a, oriel_error *err) {
    linker l = {.arena = a, .err = err};
    for (size_t i = 0; i < count; i++) TRY(declare_scope(&l, files[i].package, &files[i].scope));
    TRY(sort_symbols(&l));
    for (size_t i = 0; i < count; i++) {
        l.is_proto3 = files[i].is_proto3;
        TRY(link_scope(&l, &files[i].scope));
    }
    files[0].ordinal_count = l.message_count;
    return ORIEL_OK;
}
