/* inspection.h - What trace and lateness share: a run on files that keeps no state and writes no
 * rows, with an observer on the windows of one query. */
#pragma once

#include "cli/inspect/page.h"
#include "cli/inspect/subject.h"
#include "cli/run.h"

/* The lines of both commands' help that are about the script and its inputs. */
#define INSPECTION_INPUT_HELP                                                       \
    "As for oriel run:\n"                                                           \
    "  -e, --execute SQL         Statements to run in place of a script.\n"         \
    "  -i, --input [NAME=]FILE   Read JSON Lines, CSV or records. FILE may be -.\n" \
    "  --strict                  Stop at the first unreadable record.\n"            \
    "  --threads N               The default is the number of cores, at most 4.\n"  \
    "  --config FILE             Read settings from a ksqlDB properties file.\n"    \
    "  -X, --property NAME=VALUE Give a setting.\n" INFERENCE_HELP                  \
    "  -h, --help                Show this.\n"

typedef enum ending {
    ENDED_WITH_INPUT, /* Only this closes the windows that are left. */
    ENDED_BY_SIGNAL,
    ENDED_BY_LIMIT,
} ending;

typedef struct inspection {
    run *run;
    subject_list subjects;
    const subject *subject; /* The chosen one. */
    const char *answer_path;
    observer watcher;
    ending ending;
} inspection;

/* Chooses the subject, and binds and checks the files. `answer_path` may be "-". */
oriel_status inspection_open(inspection *in, run *r, const char *answer_path, oriel_error *err);

/* Reads all the input. `watcher` hears of the subject alone. */
oriel_status inspection_read(inspection *in, observer watcher, oriel_error *err);

/* A sentence for each reason why records did not reach the windows, each after a space. */
void inspection_append_omissions(buffer *out, const inspection *in);

/* Writes the whole answer to its path. */
oriel_status inspection_answer(const inspection *in, page *answer, oriel_error *err);
