/* schema_compatibility.c - Whether one JSON Schema allows all that another does, by the registry's
 * rules.
 *
 * An object is open unless it says otherwise: the writer could have put anything under a name that
 * it did not declare. So adding a property to an open object is not compatible. */
#include <math.h>
#include <stdlib.h>

#include "base/number.h"
#include "base/text.h"
#include "format/json_schema/schema_node.h"

enum { MAX_COMPARISONS = 1000000 };

typedef struct node_pair {
    const schema_node *reader, *writer;
} node_pair;

typedef struct checker {
    node_pair under_way[NODE_MAX_DEPTH]; /* Meeting one again proves nothing against it. */
    int depth;
    node_pair *passed; /* For each of the writer's nodes, the last pair with it that passed. */
    size_t comparisons;
    oriel_error *err;
} checker;

#define differ(c, ...) fail((c)->err, ORIEL_INVALID_SQL, __VA_ARGS__)

static oriel_status check(checker *c, const schema_node *reader, const schema_node *writer);

static double number_or(const schema_node *n, const char *keyword, double otherwise) {
    const json *v = node_keyword(n, keyword);
    double number;
    return v && v->kind == JSON_NUMBER && parse_double(v->text, &number) ? number : otherwise;
}

static oriel_status check_bounds(checker *c, const schema_node *reader, const schema_node *writer) {
    static const struct {
        const char *lower, *upper;
    } bounds[] = {
        {"minimum", "maximum"},     {"exclusiveMinimum", "exclusiveMaximum"},
        {"minItems", "maxItems"},   {"minProperties", "maxProperties"},
        {"minLength", "maxLength"},
    };
    for (size_t i = 0; i < LENGTH(bounds); i++) {
        const char *lower = bounds[i].lower, *upper = bounds[i].upper;
        if (number_or(reader, lower, -INFINITY) > number_or(writer, lower, -INFINITY))
            return differ(c, "\"%s\" was added or raised", lower);
        if (number_or(reader, upper, INFINITY) < number_or(writer, upper, INFINITY))
            return differ(c, "\"%s\" was added or lowered", upper);
    }
    double step = number_or(reader, "multipleOf", 0);
    if (step != 0 && fmod(number_or(writer, "multipleOf", NAN), step) != 0)
        return differ(c, "\"multipleOf\" was added or made stricter");
    return ORIEL_OK;
}

static bool is_spelled_alike(const json *a, const json *b) {
    return b && slice_equal(a->source, b->source);
}

/* These may stay as they are, or go. */
static oriel_status check_constraints(checker *c, const schema_node *reader,
                                      const schema_node *writer) {
    static const char *const keywords[] = {"pattern", "uniqueItems", "not", "dependencies",
                                           "dependentRequired"};
    for (size_t i = 0; i < LENGTH(keywords); i++) {
        const json *now = node_keyword(reader, keywords[i]);
        if (now && now->kind != JSON_FALSE &&
            !is_spelled_alike(now, node_keyword(writer, keywords[i])))
            return differ(c, "\"%s\" was added or changed", keywords[i]);
    }
    return check_bounds(c, reader, writer);
}

static oriel_status check_listed(checker *c, const schema_node *reader, const schema_node *writer) {
    if (!reader->is_listed) return ORIEL_OK;
    const json *only = node_keyword(writer, "const"), *list = node_keyword(writer, "enum");
    if (!writer->is_listed) return differ(c, "\"enum\" or \"const\" was added");
    for (const json *v = only ? only : list->first; v; v = only ? NULL : v->next)
        if (!node_lists(reader, v))
            return differ(c, "%.*s is no longer allowed", SLICE_ARGS(text_excerpt(v->source)));
    return ORIEL_OK;
}

/* Either may be NULL, if that side does not declare the property. */
static oriel_status check_property(checker *c, node_pair objects, const char *name,
                                   const node_member *now, const node_member *before) {
    if (now && now->is_required && !now->fallback && !(before && before->is_required))
        return differ(c, "property %s has become required, and has no default", name);
    const schema_node *reader = now ? now->node : objects.reader->rest;
    const schema_node *writer = before ? before->node : objects.writer->rest;
    if (check(c, reader, writer) == ORIEL_OK) return ORIEL_OK;
    if (!before && writer->kind == NODE_ANY)
        return differ(c, "property %s was added to an object that allowed anything under that name",
                      name);
    if (!now && reader->kind == NODE_NOTHING)
        return differ(c, "property %s was removed from an object that allows no others", name);
    error_prefix(c->err, "property %s", name);
    return ORIEL_INVALID_SQL;
}

static oriel_status check_properties(checker *c, const schema_node *reader,
                                     const schema_node *writer) {
    node_pair objects = {reader, writer};
    for (size_t i = 0; i < reader->member_count; i++) {
        const node_member *now = &reader->members[i];
        TRY(check_property(c, objects, now->name, now,
                           node_find_member(writer, slice_of(now->name))));
    }
    for (size_t i = 0; i < writer->member_count; i++) {
        const node_member *before = &writer->members[i];
        if (!node_find_member(reader, slice_of(before->name)))
            TRY(check_property(c, objects, before->name, NULL, before));
    }
    return ORIEL_OK;
}

/* Neither is a union. */
static oriel_status check_plain(checker *c, const schema_node *reader, const schema_node *writer) {
    bool is_widened = writer->kind == NODE_INTEGER && reader->kind == NODE_NUMBER;
    if (reader->kind != writer->kind && reader->kind != NODE_ANY && !is_widened)
        return differ(c, "the type changed from %s to %s", node_kind_names[writer->kind],
                      node_kind_names[reader->kind]);
    TRY(check_listed(c, reader, writer));
    TRY(check_constraints(c, reader, writer));
    if (reader->kind == NODE_OBJECT) TRY(check_properties(c, reader, writer));
    if (!reader->rest || check(c, reader->rest, writer->rest) == ORIEL_OK) return ORIEL_OK;
    if (reader->kind == NODE_OBJECT && reader->rest->kind == NODE_NOTHING)
        return differ(c, "other properties are no longer allowed");
    error_prefix(c->err, reader->kind == NODE_ARRAY ? "items" : "additional properties");
    return ORIEL_INVALID_SQL;
}

static oriel_status check_branches(checker *c, const schema_node *reader,
                                   const schema_node *writer) {
    if (writer->kind == NODE_UNION) {
        for (size_t i = 0; i < writer->member_count; i++)
            TRY(check(c, reader, writer->members[i].node));
        return ORIEL_OK;
    }
    if (reader->kind != NODE_UNION) return check_plain(c, reader, writer);
    for (size_t i = 0; i < reader->member_count; i++)
        if (check(c, reader->members[i].node, writer) == ORIEL_OK) return ORIEL_OK;
    if (reader->member_count == 1) return ORIEL_INVALID_SQL;
    return differ(c, "no branch allows all of the former %s", node_kind_names[writer->kind]);
}

static oriel_status check(checker *c, const schema_node *reader, const schema_node *writer) {
    if (writer->kind == NODE_NOTHING || c->passed[writer->ordinal].reader == reader)
        return ORIEL_OK;
    if (writer->is_nullable && !reader->is_nullable) return differ(c, "null is no longer allowed");
    if (writer->kind == NODE_NULL) return ORIEL_OK;
    for (int i = 0; i < c->depth; i++)
        if (c->under_way[i].reader == reader && c->under_way[i].writer == writer) return ORIEL_OK;
    if (c->depth == NODE_MAX_DEPTH || ++c->comparisons > MAX_COMPARISONS)
        return differ(c, "the schemas are too intricate to compare");
    c->under_way[c->depth++] = (node_pair){reader, writer};
    oriel_status status = check_branches(c, reader, writer);
    c->depth--;
    if (status == ORIEL_OK) c->passed[writer->ordinal] = (node_pair){reader, writer};
    return status;
}

oriel_status json_schema_check_reads(const json_schema *reader, const json_schema *writer,
                                     oriel_error *err) {
    checker c = {.passed = calloc(writer->node_count, sizeof(node_pair)), .err = err};
    oriel_status status = c.passed ? check(&c, reader->root, writer->root) : fail_nomem(err);
    free(c.passed);
    return status;
}
