/* schema_reading.h - What the tests of Protobuf and of JSON Schema share: short ways to call a
 * schema_language. Each gives text, which is the message of a failure. In a schema or a document,
 * ' stands for ". */
#pragma once

#include "reading.h"

#include "format/schema_language.h"

static const schema_language *language; /* Set by main. */
static arena memory;
static oriel_error err;

#define SHAPE(...)                                                                 \
    (&(const payload_shape){.fields = (const field[]){__VA_ARGS__},                \
                            .field_count = LENGTH(((const field[]){__VA_ARGS__})), \
                            .is_wrapped = true})

#define assert_holds(text, part) check_holds(text, part, __FILE__, __LINE__)

static inline void check_holds(const char *text, const char *part, const char *file, int line) {
    if (strstr(text, part)) return;
    print_error("\"%s\" lacks \"%s\"\n", text, part);
    _fail(file, line);
}

static inline int release_memory(UNUSED void **state) {
    arena_release(&memory);
    return 0;
}

static inline slice unquoted(const char *quoted) {
    char *text = arena_text(&memory, slice_of(quoted));
    for (char *c = text; (c = strchr(c, '\''));) *c = '"';
    return slice_of(text);
}

static inline const char *repeated(const char *text, size_t count) {
    buffer all = buffer_in(&memory);
    while (count-- > 0) buffer_append_text(&all, text);
    return buffer_text(&all);
}

static inline const parsed_schema *parsed(const char *source) {
    const parsed_schema *s = NULL;
    assert_ok(language->parse(&(schema_text){.text = unquoted(source)}, &memory, &s, &err));
    return s;
}

static inline const char *inferred(const char *source) {
    const parsed_schema *s = NULL;
    const sql_type *type = NULL;
    oriel_status status =
        language->parse(&(schema_text){.text = unquoted(source)}, &memory, &s, &err);
    if (status == ORIEL_OK) status = language->infer(s, &(schema_options){0}, &memory, &type, &err);
    if (status == ORIEL_OK) return type_name(&memory, type);
    assert_int_equal(status, ORIEL_INVALID_SQL);
    return err.message;
}

static inline const char *described(const payload_shape *shape, schema_options options) {
    buffer text = buffer_in(&memory);
    return language->describe(shape, &options, &text, &err) ? err.message : buffer_text(&text);
}

/* Empty if the one reads what the other wrote. */
static inline const char *difference(const char *reader, const char *writer) {
    return language->check_reads(parsed(reader), parsed(writer), &err) ? err.message : "";
}

/* The columns between bars. Only the first is wanted, unless `wants_all`. */
static inline const char *read_by(const parsed_schema *s, const payload_shape *shape, slice payload,
                                  bool wants_all) {
    enum { MOST = 8 };
    value row[MOST] = {0}, *columns[MOST] = {0};
    bool wanted[MOST] = {0};
    for (size_t i = 0; i < (wants_all ? shape->field_count : 1); i++) {
        columns[i] = &row[i];
        wanted[i] = true;
    }
    payload_reader *reader = NULL;
    assert_ok(language->new_reader(s, shape, wanted, cpu_detect(), &memory, &reader, &err));
    payload = scan_padded_copy(&memory, payload);
    const char *problem = NULL;
    payload_batch b = {
        &payload,           &(uint32_t){0}, 1, columns, &(uint8_t){0}, .problems = &problem,
        .scratch = &memory, .err = &err};
    reader->read(reader, &b);
    assert_ok(b.status);
    buffer shown = buffer_in(&memory);
    for (size_t i = 0; !problem && i < MOST && wanted[i]; i++) {
        if (i > 0) buffer_append_char(&shown, '|');
        cast_append_text(&shown, row[i], shape->fields[i].type);
    }
    return problem ? problem : buffer_text(&shown);
}

/* Writes a row of one column. */
static inline const char *written(const char *source, const payload_shape *shape, value v) {
    payload_writer *writer = NULL;
    buffer bytes = buffer_in(&memory);
    value *column = &v;
    if (language->new_writer(parsed(source), shape, &(schema_options){0}, &memory, &writer, &err) ||
        writer->write(writer, &column, 0, &bytes, &err))
        return err.message;
    return buffer_text(&bytes);
}

/* Any schema is either parsed or refused, and what is parsed is safe to use. */
static inline void check_mutants_of(slice source, const payload_shape *shape, slice payload,
                                    slice (*finish)(slice mutant)) {
    uint64_t seed = 1;
    size_t parsed_count = 0;
    for (int trial = 0; trial < 3000; trial++) {
        arena outer = memory;
        memory = (arena){0};
        char *mutant = arena_text(&memory, source);
        for (int64_t left = random_below(&seed, 3); left >= 0; left--)
            mutant[random_below(&seed, (int64_t)source.size)] =
                source.data[random_below(&seed, (int64_t)source.size)];
        slice text = {mutant,
                      trial % 10 ? source.size : (size_t)random_below(&seed, (int64_t)source.size)};
        const parsed_schema *s;
        oriel_status status = language->parse(&(schema_text){.text = finish ? finish(text) : text},
                                              &memory, &s, &err);
        assert_true(status == ORIEL_OK || status == ORIEL_INVALID_SQL);
        if (status == ORIEL_OK) {
            parsed_count++;
            buffer shown = buffer_in(&memory);
            assert_ok(language->check_reads(s, s, &err));
            assert_non_null(read_by(s, shape, payload, true));
            status = language->to_json(s, payload, &shown, &err);
            assert_true(status == ORIEL_OK || status == ORIEL_BAD_DATA);
        }
        arena_release(&memory);
        memory = outer;
    }
    assert_in_range(parsed_count, 30, 2970);
}
