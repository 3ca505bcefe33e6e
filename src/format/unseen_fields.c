/* unseen_fields.c - A missing field is NULL, so the wrong file or the wrong names would otherwise
 * pass unnoticed.
 *
 * The readers tell whether a later record has a column. They do not for the fields of a STRUCT, so
 * such a field gets a warning only if the first records have one with nearly its name. */
#include "format/unseen_fields.h"

#include "format/coerce.h"
#include "format/record_list.h"

enum { MOST_SAMPLED_RECORDS = 100 };

typedef struct survey {
    line_layout *layout;
    coercion how; /* Its arena is scratch. */
    arena *arena; /* The layout's. */
    oriel_error *err;
} survey;

/* The objects at one place in the first records, and the fields that are declared there. */
typedef struct level {
    const char *path; /* Such as "A->B->", or "" for the records themselves. */
    const field *fields;
    size_t field_count;
    const json *objects[MOST_SAMPLED_RECORDS];
    size_t object_count;
} level;

static void add_if_object(level *l, const json *node) {
    if (node && node->kind == JSON_OBJECT) l->objects[l->object_count++] = node;
}

static const json *find_field(const survey *s, const level *l, const json *object, size_t index) {
    return coerce_find_field(s->how, object, l->fields, l->field_count, index);
}

static bool is_in_any_object(const survey *s, const level *l, size_t index) {
    for (size_t i = 0; i < l->object_count; i++)
        if (find_field(s, l, l->objects[i], index)) return true;
    return false;
}

static bool fills_any_field(const survey *s, const level *l, slice name) {
    for (const field *f = l->fields; f < l->fields + l->field_count; f++)
        if (slice_equal(name, slice_of(f->name)) ||
            coerce_may_spell(s->layout->shape.is_strict, name, f->name))
            return true;
    return false;
}

static oriel_status offer_spare_fields(const survey *s, const level *l, missing_columns *m,
                                       arena *a) {
    for (size_t i = 0; i < l->object_count && m->count > 0; i++)
        for (const json *member = l->objects[i]->first; member; member = member->next)
            if (!fills_any_field(s, l, member->name))
                TRY(missing_columns_offer(m, member->name, a, s->err));
    return ORIEL_OK;
}

static oriel_status warn_of_misspelt(const survey *s, const level *l) {
    missing_columns m = {0};
    for (size_t i = 0; i < l->field_count; i++) {
        missing_column c = {.name = l->fields[i].name};
        if (!is_in_any_object(s, l, i)) TRY(APPEND(s->how.arena, m.columns, m.count, c, s->err));
    }
    TRY(offer_spare_fields(s, l, &m, s->how.arena));
    for (size_t i = 0; i < m.count; i++) {
        const missing_column *c = &m.columns[i];
        if (!c->nearest) continue;
        const char *warning =
            arena_printf(s->arena, "the first records lack %s%s (did you mean %s?), so it is NULL",
                         l->path, c->name, c->nearest);
        TRY(line_layout_warn(s->layout, warning, s->arena, s->err));
    }
    return ORIEL_OK;
}

static oriel_status check_structs(const survey *s, const level *outer) {
    for (size_t i = 0; i < outer->field_count && outer->object_count > 0; i++) {
        const field *f = &outer->fields[i];
        if (f->type->kind != TYPE_STRUCT) continue;
        level *inner;
        TRY(ALLOCATE(s->how.arena, inner, 1, s->err));
        inner->path = arena_printf(s->how.arena, "%s%s->", outer->path, f->name);
        if (!inner->path) return fail_nomem(s->err);
        inner->fields = f->type->fields;
        inner->field_count = f->type->field_count;
        for (size_t n = 0; n < outer->object_count; n++)
            add_if_object(inner, find_field(s, outer, outer->objects[n], i));
        TRY(warn_of_misspelt(s, inner));
        TRY(check_structs(s, inner));
    }
    return ORIEL_OK;
}

static oriel_status sample_records(const survey *s, const file_top *top, level *out) {
    slice rest = top->records, source;
    for (size_t n = 0;
         n < MOST_SAMPLED_RECORDS && record_take(&top->dialect, &rest, false, &source); n++) {
        const json *root;
        TRY(record_parse_json(source, may_recode(s->layout->format), s->how.arena, &root, s->err));
        add_if_object(out, root);
    }
    return ORIEL_OK;
}

static oriel_status survey_top(const survey *s, const file_top *top, const json *first) {
    const schema *declared = &s->layout->format->schema;
    missing_columns *unseen = &s->layout->unseen;
    level records = {"", s->layout->shape.fields, s->layout->shape.field_count, {0}, 0};
    add_if_object(&records, first);
    bool has_struct = false;
    for (size_t i = 0; i < declared->column_count; i++) {
        const column_def *c = &declared->columns[i];
        if (c->role != COLUMN_KEY && c->role != COLUMN_VALUE) continue;
        has_struct |= c->type->kind == TYPE_STRUCT;
        if (is_in_any_object(s, &records, i)) continue;
        missing_column missing = {.index = i, .name = c->name};
        TRY(APPEND(s->arena, unseen->columns, unseen->count, missing, s->err));
    }
    if (unseen->count == 0 && !has_struct) return ORIEL_OK;
    records.object_count = 0;
    TRY(sample_records(s, top, &records));
    TRY(offer_spare_fields(s, &records, unseen, s->arena));
    return check_structs(s, &records);
}

oriel_status unseen_fields_find(line_layout *layout, const file_top *top, const json *first,
                                arena *a, oriel_error *err) {
    arena scratch = {0};
    survey s = {layout, coercion_for(&layout->shape, &scratch), a, err};
    oriel_status status = survey_top(&s, top, first);
    if (status == ORIEL_OK) status = arena_check(&scratch, err);
    arena_release(&scratch);
    return status;
}
