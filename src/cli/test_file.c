/* test_file.c - Reads the directives of a self-checking SQL file. To the parser they are comments,
 * so a case's script is simply its part of the file. */
#include "cli/test_file.h"

#include "base/text.h"

#define DIRECTIVE_MARK "--@"

static slice take_line(slice *text) {
    const char *end = memchr(text->data, '\n', text->size);
    slice line = end ? slice_between(text->data, end + 1) : *text;
    *text = slice_skip(*text, line.size);
    return line;
}

/* Such as io.confluent.ksql.util.KsqlException, which ksqlDB's own files give as the error. */
static bool is_java_class(slice text) {
    for (size_t i = 0; i < text.size; i++) {
        char c = text.data[i];
        if (!is_letter(c) && !is_digit(c) && c != '.' && c != '$') return false;
    }
    return slice_ends_with(text, "Exception") || slice_ends_with(text, "Error");
}

static oriel_status add_case(test_file *file, slice name, sql_script script, arena *a,
                             oriel_error *err) {
    test_case added = {.name = name, .script = script};
    return APPEND(a, file->cases, file->case_count, added, err);
}

/* `rest` is the file from the directive's line on. */
static oriel_status take_directive(test_file *file, slice directive, sql_script rest, arena *a,
                                   oriel_error *err) {
    const char *end = directive.data + directive.size;
    const char *colon = memchr(directive.data, ':', directive.size);
    slice name = text_trim(slice_between(directive.data, colon ? colon : end));
    slice text = text_trim(slice_between(colon ? colon + 1 : end, end));
    test_case *current = &file->cases[file->case_count - 1];

    if (text_is(name, "test")) {
        if (file->case_count == 1 && current->must_fail)
            return fail_sql(err, rest.pos,
                            "an expected error must follow its --@test, not precede it");
        current->script.rest = slice_between(current->script.rest.data, rest.rest.data);
        return add_case(file, text, rest, a, err);
    }
    bool is_error = text_is(name, "expected.error");
    if (!is_error && !text_is(name, "expected.message"))
        return fail_sql(err, rest.pos,
                        "unknown directive --@%.*s; there are --@test:, --@expected.error: and "
                        "--@expected.message:",
                        SLICE_ARGS(text_excerpt(name)));
    current->must_fail = true;
    if (is_error && is_java_class(text)) return ORIEL_OK;
    return APPEND(a, current->messages, current->message_count, text, err);
}

oriel_status test_file_parse(slice text, arena *a, test_file *out, oriel_error *err) {
    *out = (test_file){.setup = sql_script_of(slice_of(""))};
    TRY(add_case(out, slice_of(""), sql_script_of(text), a, err));
    for (int32_t number = 1; text.size > 0 && number < INT32_MAX; number++) {
        sql_script rest = {text, {number, 1}};
        slice line = text_trim(take_line(&text));
        if (slice_starts_with(line, DIRECTIVE_MARK))
            TRY(take_directive(out, slice_skip(line, strlen(DIRECTIVE_MARK)), rest, a, err));
    }
    if (out->case_count > 1) {
        out->setup = out->cases[0].script;
        out->cases++;
        out->case_count--;
    }
    return ORIEL_OK;
}
