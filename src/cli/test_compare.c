/* test_compare.c - Compares records in their JSON form, and says where two of them part. */
#include "cli/test_compare.h"

#include <stdlib.h>

#include "base/number.h"
#include "base/text.h"
#include "cli/cli.h"
#include "data/decimal.h"

typedef struct comparison {
    arena *scratch;
    buffer path;                   /* Of the part being compared, such as value.ITEMS[2]. */
    const json *expected, *actual; /* The parts that differ; NULL for one that is absent. */
} comparison;

static const json null_node = {.kind = JSON_NULL, .source = {"null", 4}, .text = {"null", 4}};
static const json no_headers = {.kind = JSON_ARRAY, .source = {"[]", 2}};

static bool differ(comparison *c, const json *expected, const json *actual) {
    c->expected = expected;
    c->actual = actual;
    return false;
}

static bool has_exponent(slice number) {
    return memchr(number.data, 'e', number.size) || memchr(number.data, 'E', number.size);
}

/* By value, and exactly, unless an exponent marks one as a DOUBLE. */
static bool same_number(comparison *c, slice expected, slice actual) {
    if (slice_equal(expected, actual)) return true;
    if (has_exponent(expected) || has_exponent(actual)) {
        double left, right;
        return parse_double(expected, &left) && parse_double(actual, &right) && left == right;
    }
    value left = decimal_parse(c->scratch, expected), right = decimal_parse(c->scratch, actual);
    return !value_is_error(left) && !value_is_error(right) && decimal_compare(left, right) == 0;
}

static bool same(comparison *c, const json *expected, const json *actual);

static bool same_items(comparison *c, const json *expected, const json *actual) {
    size_t path_size = c->path.size;
    const json *left = expected->first, *right = actual->first;
    for (size_t i = 0; left || right; i++) {
        buffer_printf(&c->path, "[%zu]", i);
        if (!left || !right) return differ(c, left, right);
        if (!same(c, left, right)) return false;
        c->path.size = path_size;
        left = left->next;
        right = right->next;
    }
    return true;
}

/* An expected name stands for itself, or else for its upper case. */
static const json *find_actual(comparison *c, const json *actual, slice name) {
    const json *exact = json_member(actual, name);
    if (exact) return exact;
    buffer upper = buffer_in(c->scratch);
    for (size_t i = 0; i < name.size; i++) buffer_append_char(&upper, to_upper(name.data[i]));
    return json_member(actual, buffer_slice(&upper));
}

static int compare_addresses(const void *left, const void *right) {
    return COMPARE(*(const uintptr_t *)left, *(const uintptr_t *)right);
}

/* The first member of `actual` whose address is not among the `count` of `matched`. */
static const json *first_unmatched(const json *actual, uintptr_t *matched, size_t count) {
    qsort(matched, count, sizeof *matched, compare_addresses);
    const json *member = actual->first;
    for (; member; member = member->next) {
        uintptr_t address = (uintptr_t)member;
        if (!bsearch(&address, matched, count, sizeof *matched, compare_addresses)) break;
    }
    return member;
}

static bool same_members(comparison *c, const json *expected, const json *actual) {
    size_t path_size = c->path.size, matched_count = 0;
    uintptr_t *matched = ARENA_ARRAY(c->scratch, uintptr_t, expected->count);
    if (!matched) return differ(c, expected, actual);
    const json *guess = actual->first; /* Members mostly come in the same order. */
    for (const json *left = expected->first; left; left = left->next) {
        bool is_guessed = guess && slice_equal(guess->name, left->name);
        const json *right = is_guessed ? guess : find_actual(c, actual, left->name);
        buffer_printf(&c->path, ".%.*s", SLICE_ARGS(left->name));
        if (!right) return differ(c, left, NULL);
        if (!same(c, left, right)) return false;
        c->path.size = path_size;
        matched[matched_count++] = (uintptr_t)right;
        guess = right->next;
    }
    const json *extra = first_unmatched(actual, matched, matched_count);
    if (!extra) return true;
    buffer_printf(&c->path, ".%.*s", SLICE_ARGS(extra->name));
    return differ(c, NULL, extra);
}

static bool same(comparison *c, const json *expected, const json *actual) {
    if (expected->kind != actual->kind) return differ(c, expected, actual);
    if (expected->kind == JSON_ARRAY) return same_items(c, expected, actual);
    if (expected->kind == JSON_OBJECT) return same_members(c, expected, actual);
    bool is_same = expected->kind == JSON_NUMBER ? same_number(c, expected->text, actual->text)
                                                 : slice_equal(expected->text, actual->text);
    return is_same || differ(c, expected, actual);
}

static const json *member_or(const json *object, const char *name, const json *otherwise) {
    const json *member = json_member(object, slice_of(name));
    return member && member->kind != JSON_NULL ? member : otherwise;
}

/* Compares one member of two objects; `absent` stands for one that is null or left out. `path`
 * ends in the member's name. */
static bool same_part(comparison *c, const json *expected, const json *actual, const char *path,
                      const json *absent) {
    const char *dot = strrchr(path, '.');
    const char *name = dot ? dot + 1 : path;
    c->path.size = 0;
    buffer_append_text(&c->path, path);
    return same(c, member_or(expected, name, absent), member_or(actual, name, absent));
}

static bool same_window(comparison *c, const json *expected_record, const json *actual_record) {
    const json *expected = member_or(expected_record, "window", NULL);
    const json *actual = member_or(actual_record, "window", NULL);
    if (!expected || !actual)
        return same_part(c, expected_record, actual_record, "window", &null_node);
    if (!same_part(c, expected, actual, "window.start", &null_node)) return false;
    if (!same_part(c, expected, actual, "window.end", &null_node)) return false;
    const char *type = arena_text(c->scratch, member_or(actual, "type", &null_node)->text);
    const json *expected_type = member_or(expected, "type", &null_node);
    if (type && expected_type->kind == JSON_STRING && text_is(expected_type->text, type))
        return true;
    return same_part(c, expected, actual, "window.type", &null_node);
}

static bool same_record(comparison *c, const json *expected, const json *actual) {
    bool has_time = member_or(expected, "timestamp", NULL) != NULL;
    return same_part(c, expected, actual, "key", &null_node) && same_window(c, expected, actual) &&
           same_part(c, expected, actual, "value", &null_node) &&
           (!has_time || same_part(c, expected, actual, "timestamp", &null_node)) &&
           same_part(c, expected, actual, "headers", &no_headers);
}

static slice topic_of(const json *record) {
    return member_or(record, "topic", &null_node)->text;
}

/* The first record of that topic from `record` on, or NULL. */
static const json *find_in_topic(const json *record, slice topic) {
    while (record && !slice_equal(topic_of(record), topic)) record = record->next;
    return record;
}

static size_t count_in_topic(const json *records, slice topic) {
    size_t count = 0;
    for (const json *r = records->first; r; r = r->next) count += slice_equal(topic_of(r), topic);
    return count;
}

static void append_or_nothing(buffer *out, const json *node) {
    if (node)
        json_append(out, node);
    else
        buffer_append_text(out, "nothing");
}

static slice brief_text(comparison *c, const json *node) {
    buffer text = buffer_in(c->scratch);
    append_or_nothing(&text, node);
    return text_excerpt(buffer_slice(&text));
}

/* Adds to the message what is wrong with a pair of records, of which one may be NULL. */
static void explain(comparison *c, const json *expected, const json *actual, oriel_error *err) {
    if (!expected || !actual) {
        error_append(err, "%s", expected ? "was not written" : "was not expected");
        return;
    }
    slice wanted = brief_text(c, c->expected), got = brief_text(c, c->actual);
    error_append(err, "differs at %s: expected %.*s but got %.*s", buffer_text(&c->path),
                 SLICE_ARGS(wanted), SLICE_ARGS(got));
}

static oriel_status compare_topic(const json *expected, const json *actual, slice topic,
                                  arena *scratch, difference *d, oriel_error *err) {
    comparison c = {.scratch = scratch, .path = buffer_in(scratch)};
    const json *left = find_in_topic(expected->first, topic);
    const json *right = find_in_topic(actual->first, topic);
    size_t number = 1;
    for (; left && right && same_record(&c, left, right); number++) {
        left = find_in_topic(left->next, topic);
        right = find_in_topic(right->next, topic);
    }
    TRY(arena_check(scratch, err));
    if (!left && !right) return ORIEL_OK;

    error_set(err, NO_POS, "record %zu of topic %.*s ", number, SLICE_ARGS(topic));
    explain(&c, left, right, err);
    error_append(err, " (%zu expected, %zu written)", count_in_topic(expected, topic),
                 count_in_topic(actual, topic));
    append_or_nothing(&d->expected, left);
    append_or_nothing(&d->actual, right);
    return ORIEL_FAILED;
}

typedef struct topic_set {
    slice *names;
    size_t count;
} topic_set;

/* Adds the topics of `records` that are not there yet, in the order in which they appear. */
static oriel_status add_topics(topic_set *set, const json *records, arena *a, oriel_error *err) {
    for (const json *r = records->first; r; r = r->next) {
        size_t i = 0;
        while (i < set->count && !slice_equal(set->names[i], topic_of(r))) i++;
        if (i == set->count) TRY(APPEND(a, set->names, set->count, topic_of(r), err));
    }
    return ORIEL_OK;
}

static void warn_unchecked(slice topic) {
    oriel_error warning;
    error_set(&warning, NO_POS, "topic %.*s was written to, but no expected record names it",
              SLICE_ARGS(topic));
    print_diagnostic(SEVERITY_WARNING, NULL, NO_POS, warning.message);
}

oriel_status compare_records(const json *expected, const json *actual, arena *scratch,
                             difference *d, oriel_error *err) {
    topic_set topics = {0};
    TRY(add_topics(&topics, expected, scratch, err));
    size_t named_count = topics.count;
    TRY(add_topics(&topics, actual, scratch, err));
    size_t checked_count = named_count > 0 ? named_count : topics.count;

    for (size_t i = checked_count; i < topics.count; i++) warn_unchecked(topics.names[i]);
    for (size_t i = 0; i < checked_count; i++)
        TRY(compare_topic(expected, actual, topics.names[i], scratch, d, err));
    return ORIEL_OK;
}
