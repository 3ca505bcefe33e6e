/* test_command.c - The arguments of `oriel test`, which choose between its two ways to test. */
#include "cli/test_command.h"

#include <errno.h>
#include <getopt.h>
#include <stdio.h>

#include "cli/cli.h"
#include "cli/test_cases.h"
#include "cli/test_records.h"

static const char usage[] =
    "Usage: oriel test [--restore-often] FILE.sql...\n"
    "       oriel test [--restore-often] -s SCRIPT.sql [-i INPUT.json] [-o EXPECTED.json]\n"
    "\n"
    "The first form runs SQL files that check themselves:\n"
    "\n"
    "  --@test: doubles each number\n"
    "  CREATE STREAM s (n INT) WITH (kafka_topic='s', value_format='JSON');\n"
    "  CREATE STREAM twice AS SELECT n * 2 AS n FROM s;\n"
    "  INSERT INTO s (n) VALUES (21);\n"
    "  ASSERT VALUES twice (n) VALUES (42);\n"
    "\n"
    "The second takes ksql-test-runner's files, and prints each record that a query writes.\n"
    "\n"
    "  -s, --sql-file FILE     The statements to run\n"
    "  -i, --input-file FILE   The records to feed them: {\"inputs\":[...]}\n"
    "  -o, --output-file FILE  Compare with these instead of printing: {\"outputs\":[...]}\n"
    "      --restore-often     Save, destroy and restore all state after every record\n"
    "  -h, --help              Show this help\n";

enum { FLAG_RESTORE_OFTEN = 256 }; /* No character. */

typedef struct test_arguments {
    record_test_paths paths;
    char **case_files;
    size_t case_file_count;
    bool restores_often, wants_help;
} test_arguments;

static oriel_status set_once(const char **path, int flag, oriel_error *err) {
    if (*path) return fail(err, ORIEL_MISUSE, "-%c is given twice", flag);
    *path = optarg;
    return ORIEL_OK;
}

static oriel_status take_option(test_arguments *args, int flag, const char *word,
                                oriel_error *err) {
    switch (flag) {
    case 's': return set_once(&args->paths.script, flag, err);
    case 'i': return set_once(&args->paths.inputs, flag, err);
    case 'o': return set_once(&args->paths.expected, flag, err);
    case FLAG_RESTORE_OFTEN: args->restores_often = true; return ORIEL_OK;
    case 'h': args->wants_help = true; return ORIEL_OK;
    case ':': return fail(err, ORIEL_MISUSE, "%s needs a file name", word);
    default:
        if (optopt == FLAG_RESTORE_OFTEN)
            return fail(err, ORIEL_MISUSE, "--restore-often takes no value");
        if (optopt) return fail(err, ORIEL_MISUSE, "unknown option -%c", optopt);
        return fail(err, ORIEL_MISUSE, "unknown option %s", word);
    }
}

static oriel_status parse_arguments(int argc, char **argv, test_arguments *args, oriel_error *err) {
    static const struct option options[] = {
        {"sql-file", required_argument, NULL, 's'},
        {"input-file", required_argument, NULL, 'i'},
        {"output-file", required_argument, NULL, 'o'},
        {"restore-often", no_argument, NULL, FLAG_RESTORE_OFTEN},
        {"help", no_argument, NULL, 'h'},
        {0},
    };
    for (int flag; (flag = getopt_long(argc, argv, ":s:i:o:h", options, NULL)) != -1;)
        TRY(take_option(args, flag, argv[optind - 1], err));
    args->case_files = argv + optind;
    args->case_file_count = (size_t)(argc - optind);

    if (args->wants_help) return ORIEL_OK;
    if (args->paths.script && args->case_file_count > 0)
        return fail(err, ORIEL_MISUSE, "%s cannot be given together with -s", args->case_files[0]);
    if (!args->paths.script && (args->paths.inputs || args->paths.expected))
        return fail(err, ORIEL_MISUSE, "-i and -o need a script: add -s SCRIPT.sql");
    if (!args->paths.script && args->case_file_count == 0)
        return fail(err, ORIEL_MISUSE, "nothing to test: name a FILE.sql, or a script with -s");
    return ORIEL_OK;
}

static int run(const test_arguments *args) {
    if (args->wants_help) {
        fputs(usage, stdout);
        return EXIT_CODE_OK;
    }
    if (args->paths.script) return test_records(&args->paths, args->restores_often);
    return test_case_files(args->case_files, args->case_file_count, args->restores_often);
}

int test_command(int argc, char **argv) {
    oriel_error err;
    test_arguments args = {0};
    oriel_status status = parse_arguments(argc, argv, &args, &err);
    if (status != ORIEL_OK) {
        error_append(&err, "; see 'oriel test --help'");
        return report_status(status, NULL, &err);
    }
    int exit_code = run(&args);
    if (fflush(stdout) == 0 && !ferror(stdout)) return exit_code;
    status = fail(&err, ORIEL_IO, "cannot write to standard output: %s", strerror(errno));
    return report_status(status, NULL, &err);
}
