/* proto_load.c - Gathers a schema's files. Each path is parsed once, however often it is imported,
 * so neither a cycle nor a diamond costs anything. */
#include "base/base64.h"
#include "base/text.h"
#include "format/protobuf/proto_schema.h"

enum { MAX_FILES = 1000 };

typedef struct source {
    const char *path; /* Empty for the schema that was asked for. */
    schema_text text;
} source;

typedef struct loader {
    source *sources;
    size_t source_count;
    proto_file *files; /* One for each source that has been parsed. */
    size_t file_count;
    arena *arena;
    oriel_error *err;
} loader;

/* Text that declares anything has a semicolon or a brace, so it is never base64. */
static oriel_status parse_either_form(slice text, arena *a, proto_file *out, oriel_error *err) {
    buffer bytes = buffer_in(a);
    if (memchr(text.data, ' ', text.size) || !base64_decode(&bytes, text) || bytes.size == 0)
        return proto_parse_text(text, a, out, err);
    slice padded = scan_padded_copy(a, buffer_slice(&bytes));
    out->serialized = (slice){arena_text(a, text), text.size};
    TRY(arena_check(a, err));
    return proto_parse_descriptor(padded, a, out, err);
}

static const schema_text *find_reference(const schema_text *text, const char *path) {
    for (size_t i = 0; i < text->reference_count; i++)
        if (strcmp(text->references[i].name, path) == 0) return text->references[i].target;
    return NULL;
}

static oriel_status add_import(loader *l, const schema_text *importer, const char *path) {
    for (size_t i = 1; i < l->source_count; i++)
        if (strcmp(l->sources[i].path, path) == 0) return ORIEL_OK;
    if (l->source_count == MAX_FILES)
        return fail(l->err, ORIEL_INVALID_SQL, "the schema has more than %d files", MAX_FILES);
    const schema_text *referenced = find_reference(importer, path);
    if (!referenced) referenced = find_reference(&l->sources[0].text, path);
    const char *builtin = proto_builtin(path);
    if (!referenced && !builtin)
        return fail(l->err, ORIEL_INVALID_SQL, "the import \"%s\" is not among its references",
                    path);
    source added = {path, referenced ? *referenced : (schema_text){.text = slice_of(builtin)}};
    return APPEND(l->arena, l->sources, l->source_count, added, l->err);
}

static oriel_status load_file(loader *l, const schema_text *text) {
    proto_file file = {0};
    TRY(parse_either_form(text->text, l->arena, &file, l->err));
    for (size_t i = 0; i < file.import_count; i++) TRY(add_import(l, text, file.imports[i].path));
    return APPEND(l->arena, l->files, l->file_count, file, l->err);
}

oriel_status proto_load(const schema_text *text, arena *a, const proto_file **out,
                        oriel_error *err) {
    loader l = {.arena = a, .err = err};
    TRY(APPEND(a, l.sources, l.source_count, ((source){"", *text}), err));
    for (size_t i = 0; i < l.source_count; i++) {
        source next = l.sources[i];
        oriel_status status = load_file(&l, &next.text);
        if (status == ORIEL_INVALID_SQL && i > 0) error_prefix(err, "in %s", next.path);
        TRY(status);
    }
    *out = l.files;
    return proto_link(l.files, l.file_count, a, err);
}
