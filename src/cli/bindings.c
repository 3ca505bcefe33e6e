/* bindings.c - Resolves [NAME=]FILE. Where NAME is left out it is inferred, but never guessed. */
#include "cli/bindings.h"

#include <unistd.h>

#include "base/text.h"

/* A topic, or else a stream or table. An exact spelling beats one in another letter case. */
static const source_def *find_name(const catalog *c, const char *name) {
    const source_def *found = catalog_source_of_topic(c, name);
    if (!found) found = catalog_find_source(c, name);
    for (size_t i = 0; !found && i < c->source_count; i++)
        if (text_is(slice_of(name), c->sources[i]->name)) found = c->sources[i];
    return found;
}

static void append_name(oriel_error *err, const source_def *source, bool is_first) {
    error_append(err, "%s%s", is_first ? "" : ", ", source->name);
    if (!text_is(slice_of(source->topic), source->name))
        error_append(err, " (topic %s)", source->topic);
}

static void append_known_names(oriel_error *err, const catalog *c) {
    error_append(err, c->source_count ? "the names are " : "the SQL creates no stream or table");
    for (size_t i = 0; i < c->source_count; i++) append_name(err, c->sources[i], i == 0);
}

static oriel_status refuse_name(const catalog *c, const char *name, oriel_error *err) {
    suggestion meant = {.wanted = name};
    for (size_t i = 0; i < c->source_count; i++) {
        suggestion_offer(&meant, c->sources[i]->name);
        suggestion_offer(&meant, c->sources[i]->topic);
    }
    error_set(err, NO_POS, "no topic, stream or table is named %s", name);
    if (meant.best) error_append(err, " (did you mean %s?)", meant.best);
    error_append(err, "; ");
    append_known_names(err, c);
    return ORIEL_MISUSE;
}

/* Splits [NAME=]FILE. *source is NULL if there is no NAME. */
static oriel_status split(const script *s, const char *argument, const source_def **source,
                          const char **path, oriel_error *err) {
    *source = NULL;
    *path = argument;
    slice first_part = {argument, strcspn(argument, "/")};
    const char *equals = memchr(first_part.data, '=', first_part.size);
    if (!equals) return ORIEL_OK;

    const char *name = arena_text(s->arena, slice_between(argument, equals));
    const char *file_or_directory = arena_text(s->arena, first_part);
    if (!name || !file_or_directory) return fail_nomem(err);
    const catalog *c = engine_catalog(s->engine);
    *source = find_name(c, name);
    if (!*source)
        return access(file_or_directory, F_OK) == 0 ? ORIEL_OK : refuse_name(c, name, err);
    *path = equals + 1;
    return **path ? ORIEL_OK : fail(err, ORIEL_MISUSE, "%s must be followed by a file", argument);
}

/* The first stream or table of the only topic that no query writes, or NULL. */
static const source_def *only_unwritten_source(const script *s) {
    const catalog *c = engine_catalog(s->engine);
    const source_def *only = NULL;
    for (size_t i = 0; i < c->source_count; i++) {
        const source_def *source = c->sources[i];
        if (script_has_query_into(s, source->topic)) continue;
        if (only && strcmp(only->topic, source->topic) != 0) return NULL;
        if (!only) only = source;
    }
    return only;
}

/* Takes the extensions off `file_name` one by one, until what is left is a name. */
static const source_def *find_stem(const catalog *c, char *file_name) {
    for (;;) {
        const source_def *found = find_name(c, file_name);
        char *dot = strrchr(file_name, '.');
        if (found || !dot) return found;
        *dot = '\0';
    }
}

static oriel_status infer_input(const script *s, const char *path, const source_def **out,
                                oriel_error *err) {
    const catalog *c = engine_catalog(s->engine);
    const char *slash = strrchr(path, '/');
    char *file_name = arena_text(s->arena, slice_of(slash ? slash + 1 : path));
    if (!file_name) return fail_nomem(err);
    *out = only_unwritten_source(s);
    if (!*out) *out = find_stem(c, file_name);
    if (*out) return ORIEL_OK;
    error_set(err, NO_POS, "say what %s feeds, with -i NAME=%s; ", path, path);
    append_known_names(err, c);
    return ORIEL_MISUSE;
}

/* The streams and tables that get records from outside, seen one by one. */
typedef struct fed_sources {
    const source_def *first;
    bool has_others;
} fed_sources;

static void note_fed(fed_sources *fed, const source_def *source) {
    if (!fed->first) fed->first = source;
    if (strcmp(source->topic, fed->first->topic) != 0) fed->has_others = true;
}

static oriel_status bind_input(const script *s, size_t index, bindings *b, fed_sources *fed,
                               oriel_error *err) {
    inferred_input *inferred = s->inferred.inputs ? &s->inferred.inputs[index] : NULL;
    const source_def *source = NULL;
    file_input input = {0};
    if (inferred && inferred->stream_name) {
        TRY(catalog_require_source(engine_catalog(s->engine), inferred->stream_name, NO_POS,
                                   &source, err));
        input = (file_input){.path = inferred->path, .opened = inferred->opened};
    } else {
        TRY(split(s, s->options->inputs.items[index], &source, &input.path, err));
        if (!source) TRY(infer_input(s, input.path, &source, err));
    }
    note_fed(fed, source);
    input.topic = source->topic;
    return APPEND(s->arena, b->inputs, b->input_count, input, err);
}

/* Binds to the last query, or else to the only input. Returns false if there is neither. On a
 * broker a persistent query may run anywhere, so its rows are read from its topic. */
static bool infer_output(const script *s, const fed_sources *fed, output_binding *binding) {
    query *last = s->query_count ? s->queries[s->query_count - 1].query : NULL;
    if (last && s->is_on_broker && query_describe(last).sink)
        binding->source = query_describe(last).sink;
    else if (last)
        binding->query = last;
    else if (s->is_on_broker)
        binding->source = only_unwritten_source(s);
    else if (!fed->has_others)
        binding->source = fed->first;
    return binding->query || binding->source;
}

static oriel_status bind_output(const script *s, const char *argument, const fed_sources *fed,
                                bindings *b, oriel_error *err) {
    output_binding binding = {0};
    TRY(split(s, argument, &binding.source, &binding.path, err));
    if (binding.source || infer_output(s, fed, &binding))
        return APPEND(s->arena, b->outputs, b->output_count, binding, err);
    error_set(err, NO_POS, "there is no query, so say what goes to %s, with -o NAME=%s; ", argument,
              argument);
    append_known_names(err, engine_catalog(s->engine));
    return ORIEL_MISUSE;
}

static oriel_status bind_default_output(const script *s, const fed_sources *fed, bindings *b,
                                        oriel_error *err) {
    if (s->has_reported && !has_any_input(s)) return ORIEL_OK;
    output_binding binding = {.path = "-"};
    bool is_inferred = infer_output(s, fed, &binding);
    if (s->is_on_broker && !binding.query) return ORIEL_OK;
    if (is_inferred) return APPEND(s->arena, b->outputs, b->output_count, binding, err);
    if (!s->has_reported)
        script_diagnose(s, SEVERITY_WARNING, NO_POS,
                        "the SQL has no query, so there are no rows to show; add a SELECT");
    return ORIEL_OK;
}

static bool is_fed(const script *s, const bindings *b, const char *topic) {
    for (size_t i = 0; i < b->input_count; i++)
        if (strcmp(b->inputs[i].topic, topic) == 0) return true;
    return script_inserts_into(s, topic) || script_has_query_into(s, topic);
}

static bool is_first_running_read(const script *s, size_t index) {
    for (size_t i = 0; i <= index; i++)
        if (s->reads[i].source == s->reads[index].source &&
            query_describe(s->reads[i].reader).is_running)
            return i == index;
    return false;
}

static oriel_status check_reads_are_fed(const script *s, const bindings *b, oriel_error *err) {
    bool only_reports = s->has_reported && !has_any_input(s) && b->output_count == 0;
    if (only_reports || s->is_on_broker) return ORIEL_OK;
    for (size_t i = 0; i < s->read_count; i++) {
        const script_read *read = &s->reads[i];
        if (!is_first_running_read(s, i) || is_fed(s, b, read->source->topic)) continue;
        error_set(err, read->pos, "%s %s has no input; give it a file with -i %s=FILE",
                  source_kind_name(read->source), read->source->name, read->source->topic);
        if (!has_any_input(s) && !s->has_reported) {
            error_append(err, ", or standard input with -i %s=-", read->source->topic);
            return ORIEL_MISUSE;
        }
        script_diagnose(s, SEVERITY_WARNING, read->pos, err->message);
    }
    return ORIEL_OK;
}

oriel_status bindings_make(const script *s, bindings *out, oriel_error *err) {
    const run_options *options = s->options;
    *out = (bindings){0};
    fed_sources fed = {0};
    for (size_t i = 0; i < options->inputs.count; i++) TRY(bind_input(s, i, out, &fed, err));
    for (size_t i = 0; i < s->inserted_count; i++) note_fed(&fed, s->inserted[i]);
    for (size_t i = 0; i < options->outputs.count; i++)
        TRY(bind_output(s, options->outputs.items[i], &fed, out, err));
    if (options->outputs.count == 0) TRY(bind_default_output(s, &fed, out, err));
    return check_reads_are_fed(s, out, err);
}
