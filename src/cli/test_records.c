/* test_records.c - Runs a script over the records of a JSON file, as ksql-test-runner does.
 *
 * All statements run before the first input, and the end of the input closes no window. */
#include "cli/test_records.h"

#include <stdio.h>

#include "cli/cli.h"
#include "cli/test_compare.h"
#include "cli/test_engine.h"
#include "cli/test_script.h"
#include "cli/test_topics.h"
#include "format/memory_registry.h"
#include "format/record_json.h"

typedef struct record_test {
    const record_test_paths *paths;
    arena arena; /* Holds the files and their trees. */
    sql_file script;
    const json *inputs, *topics, *expected; /* Arrays, or NULL. */
    engine_storage storage;
    engine *engine;
    test_topics listed;
    buffer written; /* The records not yet printed or compared, as JSON. */
    size_t written_count;
    difference difference;
} record_test;

/* The member of that name if it is of that kind, else NULL. */
static const json *member_of_kind(const json *object, const char *name, json_kind kind) {
    const json *member = json_member(object, slice_of(name));
    return member && member->kind == kind ? member : NULL;
}

static oriel_status read_text(record_test *t, const char *path, slice *text, oriel_error *err) {
    buffer contents = buffer_in(&t->arena);
    TRY(read_whole_file(path, &contents, err));
    *text = buffer_slice(&contents);
    return ORIEL_OK;
}

static oriel_status check_records(const json *root, const char *name, const json **records,
                                  oriel_error *err) {
    *records = member_of_kind(root, name, JSON_ARRAY);
    if (!*records) return fail(err, ORIEL_BAD_DATA, "expected {\"%s\":[...]}", name);
    size_t number = 1;
    for (const json *r = (*records)->first; r; r = r->next, number++)
        if (!member_of_kind(r, "topic", JSON_STRING))
            return fail(err, ORIEL_BAD_DATA, "record %zu has no \"topic\"", number);
    return ORIEL_OK;
}

/* Reads a file of the form {"<name>":[records]}. */
static oriel_status read_records(record_test *t, const char *path, const char *name,
                                 const json **root, const json **records, oriel_error *err) {
    slice text;
    TRY(read_text(t, path, &text, err));
    oriel_status status = json_parse(&t->arena, text, root, err);
    if (status == ORIEL_OK) status = check_records(*root, name, records, err);
    if (status != ORIEL_OK) error_prefix(err, "%s", path);
    return status;
}

static oriel_status read_files(record_test *t, oriel_error *err) {
    const record_test_paths *paths = t->paths;
    const json *root = NULL;
    t->script.name = paths->script;
    TRY(read_text(t, paths->script, &t->script.text, err));
    if (paths->inputs) TRY(read_records(t, paths->inputs, "inputs", &root, &t->inputs, err));
    t->topics = member_of_kind(root, "topics", JSON_ARRAY);
    if (paths->expected) TRY(read_records(t, paths->expected, "outputs", &root, &t->expected, err));
    return ORIEL_OK;
}

/* ORIEL_BAD_DATA if the input can be no record of its topic. */
static oriel_status queue_input(record_test *t, const json *input, oriel_error *err) {
    const char *topic = arena_text(&t->arena, member_of_kind(input, "topic", JSON_STRING)->text);
    if (!topic) return fail_nomem(err);
    const source_def *source = catalog_source_of_topic(engine_catalog(t->engine), topic);
    if (!source) return fail(err, ORIEL_BAD_DATA, "no stream or table has the topic '%s'", topic);
    record r;
    TRY(record_from_json(input, &source->format, &t->arena, &r, err));
    return engine_queue(t->engine, topic, &r, err);
}

static oriel_status queue_inputs(record_test *t, oriel_error *err) {
    size_t number = 1;
    for (const json *input = t->inputs->first; input; input = input->next, number++) {
        oriel_status status = queue_input(t, input, err);
        if (status != ORIEL_BAD_DATA) {
            TRY(status);
            continue;
        }
        error_prefix(err, "%s: record %zu is skipped", t->paths->inputs, number);
        print_diagnostic(SEVERITY_WARNING, NULL, NO_POS, err->message);
    }
    return ORIEL_OK;
}

static void print_notice(void *context, const notice *n) {
    const record_test *t = context;
    print_diagnostic(SEVERITY_WARNING, &t->script, n->pos, n->message);
}

/* A failed write shows when standard output is flushed. */
static oriel_status print_record(void *context, const source_def *sink, const record *r,
                                 oriel_error *err) {
    buffer *line = &((record_test *)context)->written;
    line->size = 0;
    record_append_json(line, sink->topic, r, &sink->format);
    buffer_append_char(line, '\n');
    TRY(buffer_check(line, err));
    fwrite(line->data, 1, line->size, stdout);
    return ORIEL_OK;
}

/* Adds the record to the text of a JSON array, which `compare` closes. */
static oriel_status keep_record(void *context, const source_def *sink, const record *r,
                                oriel_error *err) {
    record_test *t = context;
    buffer_append_char(&t->written, t->written_count++ == 0 ? '[' : ',');
    record_append_json(&t->written, sink->topic, r, &sink->format);
    return buffer_check(&t->written, err);
}

static oriel_status compare(record_test *t, oriel_error *err) {
    buffer_append_text(&t->written, t->written_count == 0 ? "[]" : "]");
    TRY(buffer_check(&t->written, err));
    const json *actual;
    TRY(json_parse(&t->arena, buffer_slice(&t->written), &actual, err));
    TRY(compare_records(t->expected, actual, &t->arena, &t->difference, err));
    size_t count = t->expected->count;
    printf("Test passed: %zu %s as expected\n", count, count == 1 ? "record" : "records");
    return ORIEL_OK;
}

static oriel_status execute(void *context, const statement *s, oriel_error *err) {
    record_test *t = context;
    outcome unused;
    TRY(test_topics_prepare(&t->listed, s, err));
    return engine_execute(t->engine, s, &unused, err);
}

/* As in ksql-test-runner, a sink may register any schema over the one that its topic lists. */
static void allow_any_schema(schema_registry *registry) {
    memory_registry_lock(registry)->level = LEVEL_NONE;
    memory_registry_unlock(registry);
}

static oriel_status run(record_test *t, oriel_error *err) {
    TRY(read_files(t, err));
    engine_options options = {
        .default_partitions = TEST_PARTITIONS,
        .cpu = cpu_detect(),
        .context = t,
        .on_notice = print_notice,
        .on_record = t->expected ? keep_record : print_record,
    };
    TRY(test_engine_new(options, &t->storage, &t->engine, err));
    allow_any_schema(engine_catalog(t->engine)->registry);
    t->listed = (test_topics){.path = t->paths->inputs, .arena = &t->arena, .engine = t->engine};
    TRY(test_topics_declare(&t->listed, t->topics, err));

    script_runner runner = {.engine = t->engine, .execute = execute, .context = t};
    TRY(test_script_run(&runner, sql_script_of(t->script.text), err));
    if (t->inputs) TRY(queue_inputs(t, err));
    TRY(engine_drain(t->engine, err));
    return t->expected ? compare(t, err) : ORIEL_OK;
}

int test_records(const record_test_paths *paths, bool restores_often) {
    oriel_error err;
    record_test t = {.paths = paths, .storage.restores_often = restores_often};
    int exit_code = report_status(run(&t, &err), &t.script, &err);
    difference_print(&t.difference);

    difference_release(&t.difference);
    test_engine_free(t.engine, &t.storage);
    buffer_release(&t.written);
    arena_release(&t.arena);
    return exit_code;
}
