/* inferred_streams.c - Matches an unknown name to its files, and executes its CREATE STREAM.
 *
 * Only a statement that would otherwise fail gets this far, so no other script is affected. */
#include <sys/stat.h>

#include "base/text.h"
#include "cli/script.h"

typedef enum match { MATCH_NONE, MATCH_NAMELESS, MATCH_NAMED } match;

static bool is_taken(const catalog *c, const char *name) {
    for (size_t i = 0; i < c->source_count; i++)
        if (text_is(slice_of(name), c->sources[i]->name) ||
            text_is(slice_of(name), c->sources[i]->topic))
            return true;
    return false;
}

/* Where the script declares a stream, input with no name is meant for that. */
static oriel_status match_input(const script *s, named_path input, const char *name, match *out,
                                oriel_error *err) {
    const char *own = input.name ? input.name : stream_name_of_file(input.path, s->arena);
    const char *wanted = input.name ? name : stream_name_of_file(name, s->arena);
    if (!own || !wanted) return fail_nomem(err);
    if (*own)
        *out = text_is(slice_of(own), wanted) ? MATCH_NAMED : MATCH_NONE;
    else
        *out = s->has_declared ? MATCH_NONE : MATCH_NAMELESS;
    return ORIEL_OK;
}

/* Gives the stream those inputs, among the free ones, that match in this way. */
static oriel_status claim_inputs(script *s, const char *name, match how, size_t *count,
                                 oriel_error *err) {
    for (size_t i = 0; i < s->inferred.input_count; i++) {
        inferred_input *input = &s->inferred.inputs[i];
        if (input->stream_name) continue;
        named_path given;
        match found;
        TRY(named_path_split(s->options->inputs.items[i], s->arena, &given, err));
        TRY(match_input(s, given, name, &found, err));
        if (found != how) continue;
        *input = (inferred_input){.stream_name = name, .path = given.path};
        ++*count;
    }
    return ORIEL_OK;
}

static bool can_reopen(const char *path) {
    struct stat facts;
    return !is_standard_stream(path) && stat(path, &facts) == 0 && S_ISREG(facts.st_mode);
}

/* A file is opened again to be fed, as it may have to be resumed. */
static oriel_status sample_input(const script *s, inferred_input *input, bool follow,
                                 declaration *out, oriel_error *err) {
    declaration_request request = {input->stream_name, input->path,
                                   time_path_for(s->options, input->stream_name), s->options};
    TRY(line_reader_open(input->path, follow, &input->opened, err));
    TRY(declaration_infer(&request, input->opened, s->arena, out, err));
    if (!can_reopen(input->path)) return ORIEL_OK;
    line_reader_close(input->opened);
    input->opened = NULL;
    return ORIEL_OK;
}

/* From the first of its `count` inputs that has a record. */
static oriel_status infer_stream(const script *s, size_t count, inferred_stream *stream,
                                 oriel_error *err) {
    TRY(kept_declaration_find(s, stream->name, &stream->declaration, err));
    for (inferred_input *input = s->inferred.inputs; count > 0; input++) {
        if (input->stream_name != stream->name) continue;
        stream->path = input->path;
        bool follow = --count == 0 && s->options->follow;
        if (!stream->declaration.sql)
            TRY(sample_input(s, input, follow, &stream->declaration, err));
        if (stream->declaration.sql) return ORIEL_OK;
    }
    return declaration_refuse_empty(stream->path, err);
}

static oriel_status provide(script *s, ast_name name, oriel_error *err) {
    inferred_streams *all = &s->inferred;
    if (is_taken(engine_catalog(s->engine), name.text)) return ORIEL_OK;
    if (!all->inputs) TRY(ALLOCATE(s->arena, all->inputs, s->options->inputs.count, err));
    all->input_count = s->options->inputs.count;
    size_t count = 0;
    TRY(claim_inputs(s, name.text, MATCH_NAMED, &count, err));
    if (count == 0) TRY(claim_inputs(s, name.text, MATCH_NAMELESS, &count, err));
    if (count == 0) return ORIEL_OK;
    if (s->is_on_broker)
        return fail_sql(err, name.pos,
                        "there is no stream or table named %s, and none is inferred for a broker; "
                        "`oriel infer FILE` prints a CREATE STREAM to start from",
                        name.text);
    inferred_stream stream = {.name = name.text};
    TRY(infer_stream(s, count, &stream, err));
    TRY(APPEND(s->arena, all->streams, all->count, stream, err));
    return script_declare(s, (sql_file){"inferred", slice_of(stream.declaration.sql)}, err);
}

oriel_status inferred_streams_provide(script *s, const statement *next, oriel_error *err) {
    if (next->explained) next = next->explained;
    if (next->kind == STATEMENT_DESCRIBE) return provide(s, next->name, err);
    if (!next->query) return ORIEL_OK;
    TRY(provide(s, next->query->from.name, err));
    for (size_t i = 0; i < next->query->join_count; i++)
        TRY(provide(s, next->query->joins[i].source.name, err));
    return ORIEL_OK;
}

void inferred_streams_release(inferred_streams *all) {
    for (size_t i = 0; i < all->input_count; i++) line_reader_close(all->inputs[i].opened);
}
