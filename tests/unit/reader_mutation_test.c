/* reader_mutation_test.c - Feeds seeded, damaged payloads to readers that live long enough to
 * learn. Whatever the kernel, the wanted columns and the payloads before, each must give what the
 * plain grammar and the coercions alone say. */
#include <stdlib.h>

#include "reading.h"

#include "format/coerce.h"
#include "format/csv_fields.h"

enum { COLUMN_COUNT = 7, DECODER_COUNT = 4 };
enum { BATCH_SIZE = 150, ROUNDS = 60, BATCHES_EACH_ROUND = 5 };

#define PICK(seed, array) ((array)[random_below(seed, LENGTH(array))])

static void append_digits(buffer *out, uint64_t *seed) {
    if (random_below(seed, 4) == 0) buffer_append_char(out, '-');
    int digits = (int)random_below(seed, 2) * (int)random_below(seed, 21);
    buffer_append_char(out,
                       (char)('0' + (digits ? 1 + random_below(seed, 9) : random_below(seed, 3))));
    for (int i = 0; i < digits; i++) buffer_append_char(out, (char)('0' + random_below(seed, 10)));
    if (random_below(seed, 8) > 0) return;
    buffer_printf(out, ".%0*d", (int)random_below(seed, 12), (int)random_below(seed, 1000));
}

static void append_json(buffer *out, uint64_t *seed, size_t style) {
    static const char *const members[] = {
        "\"id\":#",
        "\"real\":#",
        "\"text\":\"a long line of text, with é, 😀, \\n and \\ud83d\\ude00 in it\"",
        "\"money\":12.5",
        "\"flag\":true",
        "\"list\":[{\"n\":#,\"x\":null},{\"m\":{\"k\":#}},{}]",
        "\"at\":#",
        "\"extra\":{\"a\":[1e5,\"\",false,[]],\"\":-0.0}",
        /* These are rarer. */
        "\"a name that is much too long to be a lead\":#",
        "\"id\":\"12\"",
        "\"ID\":null",
        "\"text\":[#,{}]",
        "\"money\":#",
        "\"r\\u0065al\":#e-2",
    };
    enum { USUAL_COUNT = 8 };
    static const char *const spaces[] = {"", "", " ", "\n\t"};
    const char *space =
        random_below(seed, 10) == 0 ? PICK(seed, spaces) : spaces[style % LENGTH(spaces)];
    bool is_mixed = style / LENGTH(spaces) % 2; /* Any members, in any order, even twice. */
    size_t count = is_mixed ? 1 + (size_t)random_below(seed, USUAL_COUNT) : USUAL_COUNT;
    for (size_t i = 0; i < count; i++) {
        const char *usual = members[is_mixed ? (size_t)random_below(seed, USUAL_COUNT) : i];
        buffer_printf(out, "%c%s", i == 0 ? '{' : ',', space);
        const char *member = random_below(seed, 40) == 0 ? PICK(seed, members) : usual;
        for (; *member; member++) {
            if (*member == '#')
                append_digits(out, seed);
            else
                buffer_printf(out, "%c%s", *member, *member == ':' ? space : "");
        }
    }
    buffer_append_char(out, '}');
}

static void append_csv(buffer *out, uint64_t *seed, size_t style) {
    static const char *const texts[] = {"", "plain", "\"a,b\"", "\"say \"\"é\"\"\"",
                                        "more than one vector of text, 😀"};
    append_digits(out, seed);
    buffer_append_char(out, ';');
    append_digits(out, seed);
    const char *text = PICK(seed, texts);
    buffer_printf(out, ";%s;\"-1.25\";true;%s;7", text, PICK(seed, texts));
    if (style % 2) buffer_append_char(out, '\r');
}

static void damage(buffer *text, uint64_t *seed) {
    static const char bytes[] = "\"\\{}[]:,;.-+0019eEun \t\r\n\x80\xC3\xED\xFF"; /* And NUL. */
    while (text->size > 0 && random_below(seed, 2) == 0) {
        size_t at = (size_t)random_below(seed, (int64_t)text->size);
        switch (random_below(seed, 4)) {
        case 0: text->size = at; break;
        case 1: memmove(text->data + at, text->data + at + 1, --text->size - at); break;
        default: text->data[at] = PICK(seed, bytes);
        }
    }
}

static bool model_json(arena *a, const schema *s, slice payload, value *row) {
    const json *root;
    oriel_error err;
    if (json_parse(a, payload, &root, &err) != ORIEL_OK || root->kind != JSON_OBJECT) return false;
    for (size_t i = 0; i < s->column_count; i++) {
        const json *member = coerce_find_member(root, s->columns[i].name);
        row[i] = coerce_json((coercion){.arena = a}, member, s->columns[i].type);
        if (value_is_error(row[i])) return false;
    }
    return true;
}

static bool model_csv(arena *a, const schema *s, slice payload, value *row) {
    csv_cursor c = {.rest = payload, .delimiter = ';', .arena = a};
    while (slice_starts_with(c.rest, "\r") || slice_starts_with(c.rest, "\n"))
        c.rest = slice_skip(c.rest, 1);
    for (size_t i = 0; i < s->column_count; i++) {
        csv_field f;
        if (c.has_ended || csv_take_field(&c, &f)) return false;
        row[i] = f.text.size == 0 ? VALUE_NULL
                                  : coerce_text((coercion){.arena = a}, f.text, s->columns[i].type);
        if (value_is_error(row[i])) return false;
    }
    return c.has_ended;
}

typedef struct subject {
    record_format format;
    void (*append)(buffer *out, uint64_t *seed, size_t style);
    bool (*model)(arena *a, const schema *s, slice payload, value *row);
} subject;

/* On the heap, where a sanitizer sees any read beyond the padding. */
static slice make_payload(const subject *s, uint64_t *seed, size_t style, arena *a) {
    buffer text = buffer_in(a);
    s->append(&text, seed, style);
    damage(&text, seed);
    size_t size = text.size;
    buffer_append_char(&text, '\n');
    while (text.size < size + PAYLOAD_PADDING) s->append(&text, seed, style);
    char *bytes = malloc(size + PAYLOAD_PADDING);
    if (!bytes) abort();
    return (slice){memcpy(bytes, buffer_slice(&text).data, size + PAYLOAD_PADDING), size};
}

/* Returns whether the payload was readable. */
static bool check_place(const subject *s, const decoded *results, slice payload, size_t place,
                        arena *a) {
    value expected[COLUMN_COUNT];
    bool is_readable = s->model(a, &s->format.schema, payload, expected);
    for (const decoded *result = results; result < results + DECODER_COUNT; result++) {
        assert_int_equal(has_row(&result->rows, place), is_readable);
        if (!is_readable) assert_string_equal(result->problems[place], results->problems[place]);
        for (size_t i = 0; is_readable && i < COLUMN_COUNT; i++)
            if (result->rows.columns[i])
                assert_true(value_equal(result->rows.columns[i][place], expected[i]));
    }
    return is_readable;
}

/* Returns how many payloads were readable. */
static size_t check_batch(const subject *s, record_decoder *const *decoders, uint64_t *seed) {
    arena a = {0};
    oriel_error err;
    record records[BATCH_SIZE];
    size_t style = (size_t)random_next(seed), readable_count = 0;
    for (size_t i = 0; i < BATCH_SIZE; i++)
        records[i] = (record){.value = make_payload(s, seed, style, &a)};
    decoded results[DECODER_COUNT];
    for (size_t i = 0; i < DECODER_COUNT; i++)
        assert_ok(record_decode(decoders[i], records, BATCH_SIZE, &a, &results[i], &err));
    for (size_t i = 0; i < BATCH_SIZE; i++) {
        readable_count += check_place(s, results, records[i].value, i, &a);
        free((void *)records[i].value.data);
    }
    arena_release(&a);
    return readable_count;
}

static size_t run_round(const subject *s, uint64_t seed) {
    record_decoder *decoders[DECODER_COUNT] = {0};
    for (size_t i = 0; i < DECODER_COUNT; i++) {
        bool wanted[COLUMN_COUNT + PSEUDO_COUNT];
        for (size_t column = 0; column < LENGTH(wanted); column++)
            wanted[column] = i < 2 || random_below(&seed, 2) == 0;
        oriel_error err;
        cpu_features cpu = i % 2 ? cpu_detect() : CPU_BASELINE;
        assert_ok(record_decoder_new(&s->format, wanted, cpu, &decoders[i], &err));
    }
    size_t readable_count = 0;
    for (size_t i = 0; i < BATCHES_EACH_ROUND; i++)
        readable_count += check_batch(s, decoders, &seed);
    for (size_t i = 0; i < DECODER_COUNT; i++) record_decoder_free(decoders[i]);
    return readable_count;
}

static void run_rounds(const subject *s) {
    size_t readable_count = 0, total = (size_t)ROUNDS * BATCHES_EACH_ROUND * BATCH_SIZE;
    for (uint64_t seed = 0; seed < ROUNDS; seed++) readable_count += run_round(s, seed);
    assert_in_range(readable_count, total / 4, total * 3 / 4); /* Both outcomes were tried. */
}

static void json_readers_agree_with_the_tree(UNUSED void **state) {
    const sql_type *item = STRUCT_OF({"N", TYPE(INT)}, {"M", MAP_OF(TYPE(STRING), TYPE(DOUBLE))});
    record_format format = SOURCE("NONE", "JSON", COLUMN("ID", TYPE(BIGINT)),
                                  COLUMN("REAL", TYPE(DOUBLE)), COLUMN("TEXT", TYPE(STRING)),
                                  COLUMN("MONEY", DECIMAL_OF(12, 4)), COLUMN("FLAG", TYPE(BOOLEAN)),
                                  COLUMN("LIST", ARRAY_OF(item)), COLUMN("AT", TYPE(TIMESTAMP)));
    run_rounds(&(subject){format, append_json, model_json});
}

static void csv_readers_agree_with_the_grammar(UNUSED void **state) {
    record_format format = SOURCE("NONE", "DELIMITED", COLUMN("ID", TYPE(BIGINT)),
                                  COLUMN("REAL", TYPE(DOUBLE)), COLUMN("TEXT", TYPE(STRING)),
                                  COLUMN("MONEY", DECIMAL_OF(12, 4)), COLUMN("FLAG", TYPE(BOOLEAN)),
                                  COLUMN("NOTE", TYPE(STRING)), COLUMN("T", TYPE(TIME)));
    format.value.delimiter = ';';
    run_rounds(&(subject){format, append_csv, model_csv});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(json_readers_agree_with_the_tree),
        cmocka_unit_test(csv_readers_agree_with_the_grammar),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
