/* bindings.h - What each -i feeds and what each -o takes, once the script has defined the names. */
#pragma once

#include "cli/script.h"
#include "runtime/file_feed.h"

typedef struct output_binding {
    const char *path;
    const source_def *source; /* One of these two is set. */
    query *query;
} output_binding;

typedef struct bindings {
    file_input *inputs;
    size_t input_count;
    output_binding *outputs; /* With standard output, if there is no -o. */
    size_t output_count;
} bindings;

/* Binds the -i and -o of the script's options, in its arena. Warns of a stream that is read but
 * that nothing feeds. Whatever cannot be bound is ORIEL_MISUSE. */
oriel_status bindings_make(const script *s, bindings *out, oriel_error *err);

/* Whether any record can come at all. */
static inline bool has_any_input(const script *s) {
    bool reads_broker = s->is_on_broker && (s->query_count || s->options->outputs.count);
    return s->options->inputs.count || s->inserted_count || reads_broker;
}
