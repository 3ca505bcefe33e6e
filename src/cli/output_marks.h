/* output_marks.h - What a commit records of a run's outputs, so that the next run can cut them back
 * to that point and go on. Only regular files can be cut; any other output is just flushed. */
#pragma once

#include "cli/run.h"
#include "io/file_print.h"

typedef struct output_mark {
    const char *path;
    const char *name; /* Of the stream, table or query whose rows it gets. */
    uint64_t row_count;
    bool is_file;     /* If not, the rest is empty. */
    file_print print; /* With `unpacked`, its extent. */
    slice unpacked, writer;
    bool is_sealed; /* The run ended in good order, and left the whole file as `seal` says. */
    file_print seal;
} output_mark;

typedef struct output_marks {
    run *run;
    output_mark *marks; /* For each of its outputs. */
    arena arena;        /* Holds their slices. */
} output_marks;

/* After the engine is restored: makes each output go on where an earlier run left it. Fails if a
 * file has changed since, or would be overwritten. Changes no file. */
oriel_status output_marks_resume(output_marks *m, run *r, oriel_error *err);
void output_marks_release(output_marks *m); /* Accepts zeroed marks. */

/* Marks the outputs as they are now, and syncs them. */
oriel_status output_marks_take(output_marks *m, oriel_error *err);
/* The same for files that have been closed since their marks were taken, which stay. */
oriel_status output_marks_seal(output_marks *m, oriel_error *err);
/* Writes the marks to the run's store. */
oriel_status output_marks_save(output_marks *m, oriel_error *err);
