/* run.h - One run of a scenario: its engine, and a transcript of all that a program would see.
 *
 * A scenario checks no status. It hands each to run_note and carries on, so it also shows that an
 * engine which has run out of memory says so to every later call. */
#pragma once

#include <oriel.h>

enum { TRANSCRIPT_BYTES = 1 << 20 };

typedef struct run {
    oriel_engine *engine;
    oriel_error err;
    bool is_out_of_memory; /* A call has returned ORIEL_NOMEM, and the transcript ends there. */
    size_t refusal_count;  /* Of calls that returned any other failure. */
    const char *fault;     /* The first promise that was broken. */
    size_t size;
    char transcript[TRANSCRIPT_BYTES];
} run;

void run_reset(run *r);
void run_print(run *r, const char *format, ...) __attribute__((format(printf, 2, 3)));
void run_note(run *r, oriel_status status);

/* Calls a function of oriel.h with the run's engine and error. */
#define CALL(r, function, ...) run_note(r, function((r)->engine, __VA_ARGS__, &(r)->err))

/* With a manual clock. Either setting may be NULL. */
void run_open(run *r, const char *data_dir, const char *memory_limit);
void run_execute(run *r, const char *sql);
void run_push(run *r, const char *topic, const char *key, const char *value, int64_t time_ms);
void run_finish(run *r);
void run_close(run *r);

/* Consumers whose context is the run. */
oriel_row_consumer run_take_row;
oriel_record_consumer run_take_record;
