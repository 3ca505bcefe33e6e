/* time_field.c - Looks a field up by its path, and has its values say their unit or pattern. */
#include "cli/infer/time_field.h"

#include "base/text.h"
#include "base/time_guess.h"
#include "sql/quoting.h"

enum { MOST_ADVISED = 6 };

/* A field that no ARRAY or MAP holds. */
typedef struct reachable {
    sampled_field *field;
    const char *path;     /* As --time has it: a.b */
    const char *sql_path; /* As TIMESTAMP has it: a->b */
} reachable;

typedef struct reachables {
    reachable *items;
    size_t count;
} reachables;

static oriel_status list_fields(const inference *in, reachable parent, reachables *out) {
    for (size_t i = 0; i < parent.field->field_count; i++) {
        sampled_field *f = &parent.field->fields[i];
        bool is_column = !*parent.path;
        reachable next = {
            f,
            arena_printf(in->arena, "%s%s%.*s", parent.path, is_column ? "" : ".",
                         SLICE_ARGS(f->name)),
            arena_printf(in->arena, "%s%s%s", parent.sql_path, is_column ? "" : "->", f->spelling)};
        TRY(arena_check(in->arena, in->err));
        TRY(APPEND(in->arena, out->items, out->count, next, in->err));
        if (f->kind == TYPE_STRUCT) TRY(list_fields(in, next, out));
    }
    return ORIEL_OK;
}

static bool says_time(const time_guess *guess) {
    return guess->is_iso || guess->unit != TIME_UNIT_NONE || guess->pattern_count > 0;
}

static bool looks_like_time(const inference *in, const sampled_field *f) {
    time_guess guess = time_guess_of(f->texts, f->text_count, in->arena);
    return says_time(&guess);
}

const char *time_field_advice(const inference *in, sampled_field *columns) {
    reachables all = {0};
    if (list_fields(in, (reachable){columns, "", ""}, &all) != ORIEL_OK) return NULL;
    buffer paths = buffer_in(in->arena);
    size_t count = 0;
    for (size_t i = 0; i < all.count && count < MOST_ADVISED; i++)
        if (looks_like_time(in, all.items[i].field))
            buffer_printf(&paths, "%s%s", count++ ? ", " : "", all.items[i].path);
    if (count == 0) return "No field looks like a time";
    return arena_printf(in->arena, "%s like a time: %s", count == 1 ? "This looks" : "These look",
                        buffer_text(&paths));
}

static oriel_status refuse_path(const inference *in, reachables all, const char *path,
                                sampled_field *columns) {
    suggestion nearest = {.wanted = path};
    for (size_t i = 0; i < all.count; i++) suggestion_offer(&nearest, all.items[i].path);
    for (size_t i = 0; i < all.count && !nearest.best; i++)
        if (text_is(all.items[i].field->name, path)) nearest.best = all.items[i].path;
    const char *advice = time_field_advice(in, columns);
    if (!advice) return fail_nomem(in->err);
    error_set(in->err, NO_POS, "--time names %s, which is not a field of %s", path, in->file_name);
    suggestion_append(&nearest, in->err);
    if (!nearest.best) error_append(in->err, ". %s", advice);
    return ORIEL_MISUSE;
}

/* An exact spelling beats one in another letter case. */
static oriel_status find_field(const inference *in, sampled_field *columns, const char *path,
                               const reachable **out) {
    reachables all = {0};
    TRY(list_fields(in, (reachable){columns, "", ""}, &all));
    *out = NULL;
    for (size_t i = 0; i < all.count && !*out; i++)
        if (strcmp(path, all.items[i].path) == 0) *out = &all.items[i];
    for (size_t i = 0; i < all.count && !*out; i++)
        if (text_is(slice_of(path), all.items[i].path) ||
            text_is(slice_of(path), all.items[i].sql_path))
            *out = &all.items[i];
    return *out ? ORIEL_OK : refuse_path(in, all, path, columns);
}

/* A few values that are no times at all must not hide what the others are. Their records will be
 * reported as unreadable. */
static oriel_status guess_from_most(const inference *in, const sampled_field *f, time_guess *out) {
    *out = time_guess_of(f->texts, f->text_count, in->arena);
    if (says_time(out)) return ORIEL_OK;
    slice *times;
    size_t count = 0;
    TRY(ALLOCATE(in->arena, times, f->text_count, in->err));
    for (size_t i = 0; i < f->text_count; i++) {
        time_guess one = time_guess_of(&f->texts[i], 1, in->arena);
        if (says_time(&one)) times[count++] = f->texts[i];
    }
    if (count <= f->text_count / 2) return ORIEL_OK;
    *out = time_guess_of(times, count, in->arena);
    if (says_time(out)) return ORIEL_OK;
    return fail(in->err, ORIEL_MISUSE,
                "the times in %.*s of %s are not all in one unit or form, so none is taken",
                SLICE_ARGS(f->name), in->file_name);
}

static oriel_status refuse_order(const inference *in, const reachable *time,
                                 const time_guess *guess) {
    error_set(in->err, NO_POS,
              "the dates in %s of %s, such as '%.*s', leave the order of day and month open; add",
              time->path, in->file_name, SLICE_ARGS(text_excerpt(time->field->texts[0])));
    for (size_t i = 0; i < guess->pattern_count; i++)
        error_append(in->err, "%s --time-format \"%s\"", i ? " or" : "", guess->patterns[i]);
    return ORIEL_MISUSE;
}

static oriel_status take_unrecognised(const inference *in, const reachable *time) {
    const sampled_field *f = time->field;
    if (f->text_count == 0)
        return fail(in->err, ORIEL_MISUSE, "--time names %s, which in the sample of %s is %s",
                    time->path, in->file_name, kind_is_nested(f->kind) ? "nested" : "always null");
    slice example = text_excerpt(f->texts[0]);
    if (f->kind != TYPE_BIGINT)
        return fail(in->err, ORIEL_MISUSE,
                    "--time names %s, whose values in %s, such as '%.*s', are not times in a known "
                    "form; if they are times, give their pattern with --time-format",
                    time->path, in->file_name, SLICE_ARGS(example));
    inference_warn(in, arena_printf(in->arena,
                                    "%s is taken as milliseconds since 1970, though values such as "
                                    "%.*s show no unit. For another, declare TIMESTAMP_UNIT",
                                    time->path, SLICE_ARGS(example)));
    return ORIEL_OK;
}

static void declare_pattern(sampled_field *f, const char *pattern, buffer *properties) {
    f->kind = TYPE_STRING;
    buffer_append_text(properties, ", timestamp_format=");
    sql_append_quoted(properties, slice_of(pattern), '\'');
}

static void declare_unit(const sampled_field *f, time_unit unit, buffer *properties) {
    if (f->kind == TYPE_BIGINT && unit == TIME_UNIT_MILLISECONDS) return;
    buffer_printf(properties, ", timestamp_unit='%s'", time_unit_name(unit));
}

static void warn_of_compact_dates(const inference *in, const reachable *time, time_unit unit) {
    const sampled_field *f = time->field;
    const char *pattern = time_guess_compact_pattern(f->texts, f->text_count, in->arena);
    if (!pattern) return;
    inference_warn(in, arena_printf(in->arena,
                                    "%s is taken as %s since 1970. If values such as %.*s are "
                                    "dates, add --time-format %s",
                                    time->path, time_unit_name(unit), SLICE_ARGS(f->texts[0]),
                                    pattern));
}

oriel_status time_field_declare(const inference *in, sampled_field *columns, const char *path,
                                const char *pattern, buffer *properties) {
    const reachable *time;
    TRY(find_field(in, columns, path, &time));
    buffer_append_text(properties, ", timestamp=");
    sql_append_quoted(properties, slice_of(time->sql_path), '\'');
    if (pattern && !kind_is_nested(time->field->kind)) {
        declare_pattern(time->field, pattern, properties);
        return ORIEL_OK;
    }
    time_guess guess;
    TRY(guess_from_most(in, time->field, &guess));
    if (!says_time(&guess)) return take_unrecognised(in, time);
    if (guess.pattern_count > 1) return refuse_order(in, time, &guess);
    if (guess.unit != TIME_UNIT_NONE) warn_of_compact_dates(in, time, guess.unit);
    if (guess.is_iso)
        time->field->kind = TYPE_TIMESTAMP;
    else if (guess.pattern_count == 1)
        declare_pattern(time->field, guess.patterns[0], properties);
    else
        declare_unit(time->field, guess.unit, properties);
    return ORIEL_OK;
}
