/* inferred_streams.h - The streams that a script uses and has not declared, and that a -i names. */
#pragma once

#include "cli/infer/declaration.h"
#include "plan/catalog.h"
#include "sql/ast.h"

typedef struct script script;

typedef struct inferred_stream {
    const char *name;
    const char *path; /* Of the file that was sampled. */
    declaration declaration;
} inferred_stream;

/* What inference has made of one -i. */
typedef struct inferred_input {
    const char *stream_name; /* Or NULL. */
    const char *path;
    line_reader *opened; /* Of a pipe that was sampled, for its feed to read on from. */
} inferred_input;

/* Start from zero. */
typedef struct inferred_streams {
    inferred_stream *streams;
    size_t count;
    inferred_input *inputs; /* For each -i, or NULL while there are no streams. */
    size_t input_count;
} inferred_streams;

/* Declares the streams that a statement is about to miss. Leaves alone a name that no -i has. */
oriel_status inferred_streams_provide(script *s, const statement *next, oriel_error *err);
void inferred_streams_release(inferred_streams *all);

/* advice.c */
/* Adds to a statement's failure what inference has to do with it. */
void inferred_streams_explain(const script *s, const statement *failed, oriel_error *err);
/* After the script: refuses an option that was of no use, and a window that lacks a --time. */
oriel_status inferred_streams_check_options(const script *s, oriel_error *err);
/* What to say after the first unreadable record, if that is about an inferred type; or NULL. */
const char *inferred_streams_advise_on(const script *s, const char *problem);

/* kept.c */
/* Sets out->sql if the data directory has a declaration that was inferred for the same request. */
oriel_status kept_declaration_find(const script *s, const char *name, declaration *out,
                                   oriel_error *err);
struct state_store;
oriel_status kept_declarations_save(const script *s, struct state_store *store, oriel_error *err);
