/* field_names.c - How SQL is to write the name of each field.
 *
 * A name without quotes is in upper case to SQL, and the readers match it in any case. So a plain
 * word stays bare, unless that would make it one with its neighbour or with a pseudocolumn. */
#include "base/glyphs.h"
#include "base/text.h"
#include "base/utf8.h"
#include "cli/cli.h"
#include "cli/infer/fields.h"
#include "data/schema.h"
#include "sql/quoting.h"

void inference_warn(const inference *in, const char *message) {
    const char *whole = message ? arena_printf(in->arena, "%s: %s", in->file_name, message) : NULL;
    if (whole) print_diagnostic(SEVERITY_WARNING, NULL, NO_POS, whole);
}

/* SQL has no escapes, so the statement would have to hold such a character as it is. */
static bool has_control(slice name) {
    uint32_t c;
    for (size_t size; name.size > 0; name = slice_skip(name, size))
        if ((size = utf8_decode(name, &c)) == 0 || steers_terminal(c)) return true;
    return false;
}

static char *recased(arena *a, slice name, char (*recase)(char)) {
    char *copy = arena_text(a, name);
    for (size_t i = 0; copy && i < name.size; i++) copy[i] = recase(copy[i]);
    return copy;
}

typedef struct rivals {
    bool in_same_case, in_other_case;
} rivals;

static rivals rivals_of(const sampled_field *parent, const sampled_field *f, const char *upper) {
    rivals found = {0};
    for (const sampled_field *other = parent->fields; other < parent->fields + parent->field_count;
         other++) {
        if (other == f || !text_is(other->name, upper)) continue;
        *(slice_equal(other->name, f->name) ? &found.in_same_case : &found.in_other_case) = true;
    }
    return found;
}

static oriel_status leave_out(const inference *in, slice name, const char *reason) {
    inference_warn(in, arena_printf(in->arena, "the field '%.*s' is left out, since its name %s",
                                    SLICE_ARGS(text_excerpt(name)), reason));
    return ORIEL_OK;
}

static oriel_status spell(const inference *in, const sampled_field *parent, bool is_column,
                          sampled_field *f) {
    if (f->name.size == 0) return leave_out(in, f->name, "is empty");
    if (has_control(f->name)) return leave_out(in, f->name, "holds a control character");
    const char *upper = recased(in->arena, f->name, to_upper);
    const char *lower = recased(in->arena, f->name, to_lower);
    TRY(arena_check(in->arena, in->err));
    rivals found = rivals_of(parent, f, upper);
    bool is_upper = slice_equal(f->name, slice_of(upper));
    bool is_reserved = is_column && is_pseudocolumn_name(upper);
    if (found.in_same_case) return leave_out(in, f->name, "comes twice");
    if (is_reserved && is_upper && found.in_other_case)
        return leave_out(in, f->name, "is reserved");

    buffer spelling = buffer_in(in->arena);
    if (is_reserved)
        sql_append_quoted(&spelling, is_upper ? slice_of(lower) : f->name, '`');
    else if (sql_name_needs_quotes(upper) || (found.in_other_case && !is_upper))
        sql_append_quoted(&spelling, f->name, '`');
    else
        buffer_append(&spelling, f->name);
    f->spelling = buffer_text(&spelling);
    return buffer_check(&spelling, in->err);
}

/* What the reader of a header takes to be no part of a name. */
static bool parts_words(char c) {
    return c == ' ' || c == '_' || c == '-' || c == '.';
}

/* The name's words with `joint` between them. */
static const char *join_words(arena *a, slice name, const char *joint) {
    buffer joined = buffer_in(a);
    for (size_t i = 0; i < name.size; i++) {
        if (parts_words(name.data[i])) continue;
        if (joined.size > 0 && parts_words(name.data[i - 1])) buffer_append_text(&joined, joint);
        buffer_append_char(&joined, name.data[i]);
    }
    return buffer_text(&joined);
}

static size_t count_alike(const char *const *names, size_t count, const char *name) {
    size_t found = 0;
    for (size_t i = 0; i < count; i++) found += text_is(slice_of(name), names[i]);
    return found;
}

oriel_status fields_join_words(const inference *in, sampled_field *columns) {
    const char **letters;
    TRY(ALLOCATE(in->arena, letters, columns->field_count, in->err));
    for (size_t i = 0; i < columns->field_count; i++)
        letters[i] = join_words(in->arena, columns->fields[i].name, "");
    for (size_t i = 0; i < columns->field_count; i++) {
        sampled_field *f = &columns->fields[i];
        const char *joined = join_words(in->arena, f->name, "_");
        const char *upper = recased(in->arena, slice_of(joined), to_upper);
        TRY(arena_check(in->arena, in->err));
        bool is_plain = !sql_name_needs_quotes(upper) && !is_pseudocolumn_name(upper);
        if (f->spelling[0] == '`' && *joined && is_plain &&
            count_alike(letters, columns->field_count, letters[i]) == 1)
            f->spelling = joined;
    }
    return ORIEL_OK;
}

oriel_status fields_spell(const inference *in, sampled_field *parent, bool are_columns) {
    for (size_t i = 0; i < parent->field_count; i++)
        TRY(spell(in, parent, are_columns, &parent->fields[i]));
    size_t kept = 0;
    for (size_t i = 0; i < parent->field_count; i++)
        if (parent->fields[i].spelling) parent->fields[kept++] = parent->fields[i];
    parent->field_count = kept;
    return ORIEL_OK;
}
