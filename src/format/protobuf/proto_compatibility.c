/* proto_compatibility.c - Whether one schema can read what another wrote, by the registry's rules.
 *
 * Messages are paired by name and fields by number. A field's message is compared only by its name,
 * since it has its own turn, so recursion in a schema needs no care. */
#include "format/protobuf/proto_schema.h"

#define differ(err, ...) fail(err, ORIEL_INVALID_SQL, __VA_ARGS__)

static bool is_map(const proto_field *f) {
    return f->message && f->message->is_map_entry && f->message->field_count == 2;
}

static bool is_same_type(const proto_field *now, const proto_field *before) {
    if (proto_types[now->type].same_wire != proto_types[before->type].same_wire) return false;
    return !now->message || strcmp(now->type_name, before->type_name) == 0;
}

/* An entry's message is named after its map, which may be renamed. */
static bool is_same_map(const proto_field *now, const proto_field *before) {
    const proto_field *entry = now->message->fields, *old_entry = before->message->fields;
    return is_same_type(&entry[0], &old_entry[0]) && is_same_type(&entry[1], &old_entry[1]);
}

static oriel_status check_field(const proto_field *now, const proto_field *before,
                                oriel_error *err) {
    if (!now) {
        if (before->is_in_oneof) return differ(err, "it was removed from a oneof");
        return before->label == LABEL_REQUIRED ? differ(err, "it is required, and was removed")
                                               : ORIEL_OK;
    }
    if (is_map(now) && is_map(before))
        return is_same_map(now, before) ? ORIEL_OK : differ(err, "its key or value changed type");
    if (!is_same_type(now, before))
        return differ(err, "its type changed from %s to %s", proto_type_text(before),
                      proto_type_text(now));
    if (now->label == LABEL_REQUIRED && before->label != LABEL_REQUIRED)
        return differ(err, "it has become required");
    if (proto_can_pack(now) != proto_can_pack(before))
        return differ(err, "it is %s repeated", proto_is_repeated(now) ? "now" : "no longer");
    return ORIEL_OK;
}

/* Fields that could be set together must not come to share a oneof. */
static oriel_status check_oneof(const proto_message *now, size_t oneof, const proto_message *before,
                                oriel_error *err) {
    const proto_field *first = NULL;
    for (size_t i = 0; i < now->field_count; i++) {
        const proto_field *f = &now->fields[i];
        if (!proto_is_in_oneof(f, oneof)) continue;
        const proto_field *old = proto_find_number(before, f->number);
        if (!first) first = old;
        if (!old || old == first) continue;
        if (!old->is_in_oneof || !first->is_in_oneof || old->oneof != first->oneof)
            return differ(err, "the fields %s and %s of %s were brought together in the oneof %s",
                          first->name, old->name, now->full_name, now->oneofs[oneof].name);
    }
    return ORIEL_OK;
}

static oriel_status check_message(const proto_message *now, const proto_message *before,
                                  oriel_error *err) {
    for (size_t i = 0; i < before->field_count; i++) {
        const proto_field *f = &before->fields[i];
        oriel_status status = check_field(proto_find_number(now, f->number), f, err);
        if (status != ORIEL_OK)
            error_prefix(err, "field %s.%s = %u", before->full_name, f->name, f->number);
        TRY(status);
    }
    for (size_t i = 0; i < now->field_count; i++) {
        const proto_field *f = &now->fields[i];
        if (f->label == LABEL_REQUIRED && !proto_find_number(before, f->number))
            return differ(err, "the required field %s.%s was added", now->full_name, f->name);
    }
    for (size_t i = 0; i < now->oneof_count; i++) TRY(check_oneof(now, i, before, err));
    return ORIEL_OK;
}

/* Looks from the index `likely` on, since messages seldom move far. */
static const proto_message *find_message(const proto_scope *scope, const char *name,
                                         size_t likely) {
    for (size_t i = 0; i < scope->message_count; i++) {
        const proto_message *m = &scope->messages[(likely + i) % scope->message_count];
        if (strcmp(m->name, name) == 0) return m;
    }
    return NULL;
}

static oriel_status check_scope(const proto_scope *now, const proto_scope *before,
                                oriel_error *err) {
    for (size_t i = 0; i < before->message_count; i++) {
        const proto_message *old = &before->messages[i];
        if (old->is_map_entry) continue;
        const proto_message *m = find_message(now, old->name, i);
        if (!m) return differ(err, "the message %s was removed", old->full_name);
        TRY(check_message(m, old, err));
        TRY(check_scope(&m->nested, &old->nested, err));
    }
    return ORIEL_OK;
}

oriel_status proto_check_reads(const proto_file *reader, const proto_file *writer,
                               oriel_error *err) {
    if (strcmp(reader->package, writer->package) != 0)
        return differ(err, "the package changed from '%s' to '%s'", writer->package,
                      reader->package);
    return check_scope(&reader->scope, &writer->scope, err);
}
