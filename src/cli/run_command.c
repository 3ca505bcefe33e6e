/* run_command.c - The course of oriel run: execute the SQL, bind and check the files, and feed the
 * queries. No file changes before the last step. */
#include "cli/run_command.h"

#include "cli/file_check.h"
#include "cli/script_command.h"

static const char help[] =
    "Usage: oriel run (SCRIPT.sql | -e SQL) [-i [NAME=]FILE]... [-o [NAME=]FILE]... [OPTION]...\n"
    "\n"
    "Runs the statements, then feeds the input files through the queries that they started.\n"
    "NAME is a topic, stream or table. FILE may be -, and may end in .gz or .zst.\n"
    "\n"
    "  -e, --execute SQL         Statements to run in place of a script. May be repeated.\n"
    "  -i, --input [NAME=]FILE   Read JSON Lines, CSV or records, one record to a line.\n"
    "                            Several files for one NAME are read in order.\n"
    "  -o, --output [NAME=]FILE  Write NAME, or else the last query, in the format that the\n"
    "                            extension names: .jsonl, .json, .csv, .tsv, .records, .txt.\n"
    "                            With no -o, the last query goes to standard output.\n"
    "  --format FORMAT           table, json, csv or records, for standard output and other\n"
    "                            extensions. The default is table on a terminal, else json.\n"
    "  --exact-csv               Do not disarm strings that a spreadsheet would run as formulas.\n"
    "  --follow                  Wait for more lines at the end of the input, as tail -F does.\n"
    "  --keep-open               Do not close the open windows at the end of the input.\n"
    "  --strict                  Stop at the first unreadable record.\n"
    "  --summary FILE            Write the closing summary as JSON too.\n"
    "  --threads N               The default is the number of cores, at most 4.\n"
    "  --config FILE             Read settings from a ksqlDB properties file.\n"
    "  -X, --property NAME=VALUE Give a setting or a Kafka client property. May be repeated.\n"
    "  -h, --help                Show this.\n"
    "\n"
    "A stream that is not declared is inferred from the input of that name:\n" INFERENCE_HELP "\n"
    "State:\n"
    "  --data-dir DIR            Commit state and positions there, and resume from them.\n"
    "  --memory-limit SIZE       Such as 256M or 2G. State that does not fit goes to disk.\n"
    "  --reset NAME              Start that query afresh, without its state. May be repeated.\n"
    "  --new-input               Keep the state, and read from its start an input file that\n"
    "                            is not the one that the last run read.\n"
    "\n"
    "Kafka:\n"
    "  --broker HOST:PORT        Read and write the topics of a Kafka cluster.\n"
    "  --start WHERE             earliest, latest or a time, for a query with nothing committed.\n"
    "  --until-end               Stop at the offsets that were last at the start.\n"
    "\n"
    "Examples:\n"
    "  oriel run -i orders.csv -e 'SELECT * FROM orders WHERE amount > 100'\n"
    "  oriel run revenue.sql -i orders.jsonl.gz\n"
    "  oriel run revenue.sql -i orders=mon.csv -i orders=tue.csv -o by_zipcode=revenue.csv\n"
    "  oriel run alerts.sql -i app.log --follow --data-dir state -o alerts.jsonl\n"
    "  oriel run app.sql --broker localhost:9092 --data-dir state\n"
    "  oriel run -e 'SHOW FUNCTIONS'\n"
    "\n"
    "Exit codes: 0 done, 1 failed, 2 wrong usage or invalid SQL, 3 bad data.\n";

static oriel_status proceed(run *r, oriel_error *err) {
    TRY(bindings_make(&r->script, &r->bindings, err));
    TRY(check_files(&r->script, &r->bindings, err));
    TRY(run_attach_outputs(r, err));
    return r->script.is_on_broker ? run_on_kafka(r, err) : run_on_files(r, err);
}

int run_command(int argc, char **argv) {
    static const script_command command = {COMMAND_RUN, help, proceed};
    return script_command_main(&command, argc, argv);
}
