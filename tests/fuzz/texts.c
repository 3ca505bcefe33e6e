/* texts.c - The targets for JSON, and for CSV and logs. The input is a byte that chooses a source
 * and a file name, and then text.
 *
 * Their samples are statements that declare a source S, each followed by texts that fit it. */
#include "base/json.h"
#include "decoding.h"
#include "script.h"

enum { MOST_SOURCES = 8 };
enum { LACKS_EXTENSION = 0x80 }; /* In the first byte. */

typedef struct text_kind {
    const char *samples, *file_name;
    arena arena;
    engine *engines[MOST_SOURCES];
    size_t count;
} text_kind;

static text_kind json_texts = {.samples = "tests/fuzz/samples/json.txt", .file_name = "s.json"};
static text_kind csv_texts = {.samples = "tests/fuzz/samples/csv.txt", .file_name = "s.csv"};

static bool is_statement(slice part) {
    return slice_starts_with(part, "CREATE ");
}

static void declare_sources(text_kind *kind) {
    oriel_error err;
    for (slice rest = read_whole_file(kind->samples, &kind->arena); rest.size > 0;) {
        slice part = take_part(&rest, &kind->arena);
        if (!is_statement(part)) continue;
        REQUIRE(kind->count < MOST_SOURCES);
        REQUIRE_OK(engine_new(&(engine_options){0}, &kind->engines[kind->count], &err));
        execute_script(kind->engines[kind->count++], part);
    }
}

/* Returns the text. */
static slice check_text(text_kind *kind, slice input, arena *a) {
    if (kind->count == 0) declare_sources(kind);
    uint8_t choice = take_byte(&input);
    const engine *e = kind->engines[(choice & ~LACKS_EXTENSION) % kind->count];
    const record_format *format = &catalog_find_source(engine_catalog(e), "S")->format;
    check_topic(format, input, a);
    check_file(format, slice_of(choice & LACKS_EXTENSION ? "s" : kind->file_name), input, a);
    return input;
}

static void check_tree(slice text, arena *a) {
    oriel_error err;
    const json *root;
    buffer once = buffer_in(a), twice = buffer_in(a);
    if (!ACCEPTS(json_parse_first(a, text, &root, &err), ORIEL_BAD_DATA)) return;
    json_append(&once, root);
    REQUIRE_OK(json_parse(a, buffer_slice(&once), &root, &err));
    json_append(&twice, root);
    REQUIRE(slice_equal(buffer_slice(&once), buffer_slice(&twice)));
}

static void run_json(slice input, arena *a) {
    check_tree(check_text(&json_texts, input, a), a);
}

static void run_csv(slice input, arena *a) {
    check_text(&csv_texts, input, a);
}

static void add_as_utf16(char choice, slice text, arena *a) {
    buffer seed = buffer_in(a);
    buffer_printf(&seed, "%c\xFF\xFE", choice);
    for (size_t i = 0; i < text.size; i++)
        buffer_append(&seed, (slice){(char[]){text.data[i], 0}, 2});
    add_seed(buffer_slice(&seed));
}

static void add_samples(const text_kind *kind, arena *a) {
    int choice = -1;
    for (slice rest = read_whole_file(kind->samples, a); rest.size > 0;) {
        slice part = take_part(&rest, a);
        choice += is_statement(part);
        if (is_statement(part)) continue;
        buffer seed = buffer_in(a);
        buffer_append_char(&seed, (char)choice);
        buffer_append(&seed, part);
        add_seed(buffer_slice(&seed));
        if (rest.size == 0) add_as_utf16((char)choice, part, a);
    }
}

static void seed_json(arena *a) {
    add_samples(&json_texts, a);
}

static void seed_csv(arena *a) {
    add_samples(&csv_texts, a);
}

const fuzz_target json_target = {"json", run_json, seed_json};
const fuzz_target csv_target = {"csv", run_csv, seed_csv};
