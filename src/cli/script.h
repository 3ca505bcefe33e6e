/* script.h - The SQL of one run: executes it, prints its reports, and remembers what it asked for.
 *
 * The SQL can come from several texts, through -e and RUN SCRIPT. The engine sees their lines
 * numbered straight through, so that a place alone, however late it is reported, names its text. */
#pragma once

#include "cli/cli.h"
#include "cli/infer/inferred_streams.h"
#include "cli/run_options.h"
#include "runtime/engine.h"

typedef struct script_text {
    sql_file file;
    const char *path; /* NULL for -e. */
    int32_t first_line;
} script_text;

typedef struct script_query {
    query *query;
    const ast_query *syntax;
    sql_pos pos;
} script_query;

/* A stream or table in a query's FROM or JOIN. */
typedef struct script_read {
    const query *reader;
    const source_def *source;
    sql_pos pos;
} script_read;

/* Start from the first four members. Every list is in the order of the statements. */
typedef struct script {
    arena *arena;
    engine *engine;
    const run_options *options;
    bool is_on_broker; /* Its topics are Kafka's. */

    script_text *texts;
    size_t text_count;
    int32_t line_count;
    script_query *queries;
    size_t query_count;
    script_read *reads;
    size_t read_count;
    const source_def **inserted; /* By INSERT VALUES; one for each topic. */
    size_t inserted_count;
    sql_pos *inserts; /* Of every INSERT VALUES. */
    size_t insert_count;
    inferred_streams inferred;
    bool has_declared; /* A stream or table with columns, in its own SQL. */
    bool has_reported;
} script;

/* Executes the script or the -e texts of the options. */
oriel_status script_execute(script *s, oriel_error *err);
/* Executes one CREATE that is not the user's, so with no variables. */
oriel_status script_declare(script *s, sql_file file, oriel_error *err);

/* The text that holds the place *at, which becomes a place in that text. NULL for no place. */
const sql_file *script_locate(const script *s, sql_pos *at);
/* As print_diagnostic. */
void script_diagnose(const script *s, severity level, sql_pos at, const char *message);

bool script_inserts_into(const script *s, const char *topic);
bool script_has_query_into(const script *s, const char *topic);
