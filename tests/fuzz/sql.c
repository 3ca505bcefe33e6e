/* sql.c - The input is a script. It is parsed, planned, explained and run on its own INSERT VALUES.
 * A statement that is refused is passed over, so the cases of tests/sql serve as seeds. */
#include <glob.h>

#include "format/memory_registry.h"
#include "fuzz.h"
#include "plan/explain.h"
#include "runtime/engine.h"
#include "sql/secrets.h"

/* A short script can rightly ask for millions of rows. */
enum { MOST_RECORDS = 200, MOST_SEED_BYTES = 2000 };

static oriel_status count_record(void *count, UNUSED const source_def *sink, UNUSED const record *r,
                                 oriel_error *err) {
    return ++*(size_t *)count > MOST_RECORDS ? fail(err, ORIEL_IO, "enough records") : ORIEL_OK;
}

static void explain(const query *q, arena *a) {
    query_info info = query_describe(q);
    buffer text = buffer_in(a);
    oriel_error err;
    REQUIRE_OK(explain_plan(info.plan, info.sink, &text, &err));
}

/* Returns whether the engine can go on. */
static bool execute_next(engine *e, sql_script *script, arena *a) {
    oriel_error err;
    const statement *s;
    outcome result;
    if (!ACCEPTS(engine_parse(e, script, &s, &err), ORIEL_INVALID_SQL) || !s) return false;
    oriel_status status = engine_execute(e, s, &result, &err);
    REQUIRE(status != ORIEL_NOMEM && (status == ORIEL_OK || err.message[0]));
    if (status == ORIEL_OK && result.started) explain(result.started, a);
    return status != ORIEL_IO;
}

static void check_secrets(slice sql) {
    slice rest = sql, secret;
    while (sql_next_secret(&rest, &secret))
        REQUIRE(secret.data >= sql.data && secret.data + secret.size <= sql.data + sql.size);
}

static void run(slice input, arena *a) {
    size_t record_count = 0;
    engine_options options = {.batch_rows = 4,
                              .has_manual_clock = true,
                              .starts_clock_at_zero = true,
                              .context = &record_count,
                              .on_record = count_record};
    oriel_error err;
    engine *e;
    check_secrets(input);
    REQUIRE_OK(memory_registry_new(&options.registry, &err));
    REQUIRE_OK(engine_new(&options, &e, &err));
    for (sql_script script = sql_script_of(input); execute_next(e, &script, a);) continue;
    if (record_count <= MOST_RECORDS) REQUIRE(engine_finish(e, &err) != ORIEL_NOMEM);
    engine_free(e);
    memory_registry_free(options.registry);
}

/* Takes the text up to the next case, without its comments and assertions. */
static void take_case(slice *file, buffer *out) {
    for (bool is_asserting = false; file->size > 0;) {
        const char *end = memchr(file->data, '\n', file->size);
        slice line = end ? slice_between(file->data, end + 1) : *file;
        *file = slice_skip(*file, line.size);
        if (slice_starts_with(line, "--@test")) return;
        if (line.data[0] != ' ') is_asserting = slice_starts_with(line, "ASSERT");
        if (!is_asserting && !slice_starts_with(line, "--")) buffer_append(out, line);
    }
}

static void add_cases(slice file, arena *a) {
    buffer script = buffer_in(a);
    take_case(&file, &script);
    for (size_t shared_size = script.size; file.size > 0; script.size = shared_size) {
        take_case(&file, &script);
        if (script.size <= MOST_SEED_BYTES) add_seed(buffer_slice(&script));
    }
}

static void make_seeds(arena *a) {
    glob_t found;
    REQUIRE(glob("tests/sql/{,*/}*.sql", GLOB_BRACE, NULL, &found) == 0);
    for (size_t i = 0; i < found.gl_pathc; i++) add_cases(read_whole_file(found.gl_pathv[i], a), a);
    globfree(&found);
}

const fuzz_target sql_target = {"sql", run, make_seeds};
