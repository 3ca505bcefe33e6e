/* run_topology.c - Makes topologies with the builder, feeds them, and prints what comes out.
 *
 * Standard input holds any number of trials, with one command on each line:
 *
 *     stream TOPIC | table TOPIC
 *     join TOPIC inner|left|outer BEFORE AFTER GRACE
 *     tumbling SIZE GRACE | hopping SIZE ADVANCE GRACE | sliding SIZE GRACE | session GAP GRACE
 *     count | collect | collect-merging
 *     until-closes MAX_RECORDS | until-limit LIMIT MAX_RECORDS early|fail     0 is unbounded
 *     build
 *     push TOPIC [KEY VALUE TIME]...
 *     end
 *
 * A value is a number above 0, and "-" is no key or no value. Both ways to collect give a list of
 * values; a join gives a pair, with 0 for a missing side. The output is "row KEY VALUE TIME START
 * END" for each row, "pushed" or "full" after each push, and "end". A trial is over once it is
 * full. Any other failure ends the program. */
#include <inttypes.h>
#include <oriel.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_NUMBERS = 4096 }; /* In one list, or one push. */

typedef struct trial {
    oriel_builder *builder;
    oriel_stream *stream;
    oriel_grouped *windows;
    oriel_table *table;
    oriel_engine *engine;
    bool is_count, is_full;
    char *words; /* What is left of the line. */
} trial;

static _Noreturn void die(const char *problem, const char *detail) {
    fprintf(stderr, "run_topology: %s: %s\n", problem, detail);
    exit(1);
}

static bool is(const char *word, const char *other) {
    return strcmp(word, other) == 0;
}

static const char *take_word(trial *t) {
    if (!t->words) die("bad command", "a word is missing");
    return strsep(&t->words, " ");
}

static int64_t number_in(const char *word) {
    char *end;
    int64_t number = strtoll(word, &end, 10);
    if (end == word || *end) die("not a number", word);
    return number;
}

static int64_t take_number(trial *t) {
    return number_in(take_word(t));
}

/* `choices` ends with NULL. */
static int take_choice(trial *t, const char *const *choices) {
    const char *word = take_word(t);
    for (int i = 0; choices[i]; i++)
        if (is(word, choices[i])) return i;
    die("unknown word", word);
}

/* ---- Values, which are lists of uint32_t ---- */

static size_t length_of(oriel_bytes list) {
    return list.size / sizeof(uint32_t);
}

static uint32_t number_at(oriel_bytes list, size_t index) {
    uint32_t number = 0;
    if (list.data) memcpy(&number, list.data + index * sizeof number, sizeof number);
    return number;
}

static size_t concatenate(oriel_bytes first, oriel_bytes second, uint32_t *numbers) {
    size_t count = 0;
    if (length_of(first) + length_of(second) > MOST_NUMBERS) die("a list", "too long");
    for (size_t i = 0; i < length_of(first); i++) numbers[count++] = number_at(first, i);
    for (size_t i = 0; i < length_of(second); i++) numbers[count++] = number_at(second, i);
    return count;
}

static void append(void *context, oriel_bytes first, oriel_bytes second, oriel_output *out) {
    (void)context;
    uint32_t numbers[MOST_NUMBERS];
    size_t count = concatenate(first, second, numbers);
    oriel_return_bytes(out, oriel_bytes_at(numbers, count * sizeof *numbers));
}

static int compare_numbers(const void *left, const void *right) {
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

/* Values that count the records thus stay in order of arrival, however they are merged. */
static void merge_sorted(void *context, oriel_bytes first, oriel_bytes second, oriel_output *out) {
    (void)context;
    uint32_t numbers[MOST_NUMBERS];
    size_t count = concatenate(first, second, numbers);
    qsort(numbers, count, sizeof *numbers, compare_numbers);
    oriel_return_bytes(out, oriel_bytes_at(numbers, count * sizeof *numbers));
}

static void pair(void *context, oriel_bytes left, oriel_bytes right, oriel_output *out) {
    (void)context;
    uint32_t numbers[] = {number_at(left, 0), number_at(right, 0)};
    oriel_return_bytes(out, oriel_bytes_at(numbers, sizeof numbers));
}

static void print_value(const trial *t, oriel_bytes value) {
    if (!value.data)
        printf("-");
    else if (t->is_count)
        printf("%" PRId64, oriel_count_in(value));
    else
        for (size_t i = 0; i < length_of(value); i++)
            printf("%s%" PRIu32, i ? "," : "", number_at(value, i));
}

static oriel_status print_row(void *context, const oriel_record *row) {
    oriel_bytes key = row->key.data ? row->key : oriel_text("-");
    printf("row %.*s ", (int)key.size, key.data);
    print_value(context, row->value);
    printf(" %" PRId64 " %" PRId64 " %" PRId64 "\n", row->time_ms, row->window_start_ms,
           row->window_end_ms);
    return ORIEL_OK;
}

/* ---- Commands ---- */

static void read_stream(trial *t) {
    t->builder = oriel_builder_new();
    t->stream = oriel_stream_from(t->builder, take_word(t), NULL, NULL);
}

static void read_table(trial *t) {
    t->builder = oriel_builder_new();
    t->table = oriel_table_from(t->builder, take_word(t), NULL, NULL);
}

static void join(trial *t) {
    static const char *const kinds[] = {
        [ORIEL_INNER] = "inner", [ORIEL_LEFT] = "left", [ORIEL_OUTER] = "outer", NULL};
    oriel_stream *right = oriel_stream_from(t->builder, take_word(t), NULL, NULL);
    oriel_join_kind kind = (oriel_join_kind)take_choice(t, kinds);
    int64_t before_ms = take_number(t), after_ms = take_number(t), grace_ms = take_number(t);
    t->stream = oriel_join(t->stream, right, kind, before_ms, after_ms, grace_ms, pair, NULL);
}

static void window_by(trial *t, oriel_grouped *(*window)(oriel_grouped *, int64_t, int64_t)) {
    int64_t size_ms = take_number(t), grace_ms = take_number(t);
    t->windows = window(oriel_group_by_key(t->stream), size_ms, grace_ms);
}

static void tumbling(trial *t) {
    window_by(t, oriel_tumbling);
}

static void sliding(trial *t) {
    window_by(t, oriel_sliding);
}

static void session(trial *t) {
    window_by(t, oriel_session);
}

static void hopping(trial *t) {
    int64_t size_ms = take_number(t), advance_ms = take_number(t), grace_ms = take_number(t);
    t->windows = oriel_hopping(oriel_group_by_key(t->stream), size_ms, advance_ms, grace_ms);
}

static void count(trial *t) {
    t->table = oriel_count(t->windows);
    t->is_count = true;
}

static void collect(trial *t) {
    t->table = oriel_aggregate(t->windows, oriel_text(""), append, NULL, NULL);
}

static void collect_merging(trial *t) {
    t->table = oriel_aggregate(t->windows, oriel_text(""), merge_sorted, merge_sorted, NULL);
}

static void until_closes(trial *t) {
    oriel_buffer buffer = {.max_records = (uint64_t)take_number(t)};
    t->table = oriel_suppress_until_window_closes(t->table,
                                                  buffer.max_records ? &buffer : ORIEL_UNBOUNDED);
}

static void until_limit(trial *t) {
    static const char *const when_full[] = {[false] = "fail", [true] = "early", NULL};
    int64_t limit_ms = take_number(t);
    oriel_buffer buffer = {.max_records = (uint64_t)take_number(t)};
    buffer.emits_early = take_choice(t, when_full);
    t->table = oriel_suppress_until_time_limit(t->table, limit_ms, &buffer);
}

static void build(trial *t) {
    oriel_error err;
    oriel_for_each(t->table ? oriel_to_stream(t->table) : t->stream, print_row, t);
    if (oriel_open(NULL, &t->engine, &err) || oriel_build(t->engine, t->builder, &err))
        die("cannot build", err.message);
}

/* The record's value is kept in *number. */
static oriel_record take_record(trial *t, uint32_t *number) {
    const char *key = take_word(t), *value = take_word(t);
    oriel_record record = {.time_ms = take_number(t)};
    if (!is(key, "-")) record.key = oriel_text(key);
    if (is(value, "-")) return record;
    *number = (uint32_t)number_in(value);
    record.value = oriel_bytes_at(number, sizeof *number);
    return record;
}

static void push(trial *t) {
    static oriel_record records[MOST_NUMBERS];
    static uint32_t numbers[MOST_NUMBERS];
    const char *topic = take_word(t);
    size_t taken = 0;
    for (; t->words && taken < MOST_NUMBERS; taken++)
        records[taken] = take_record(t, &numbers[taken]);
    if (t->is_full) return;
    oriel_error err;
    oriel_status status = oriel_push(t->engine, topic, records, taken, &err);
    t->is_full = status == ORIEL_FAILED && strstr(err.message, "suppress is full");
    if (status != ORIEL_OK && !t->is_full) die("cannot push", err.message);
    puts(t->is_full ? "full" : "pushed");
}

static void end(trial *t) {
    oriel_error err;
    if (oriel_close(t->engine, &err) != ORIEL_OK && !t->is_full) die("cannot close", err.message);
    *t = (trial){.words = t->words};
    puts("end");
}

static const struct command {
    const char *name;
    void (*run)(trial *);
} commands[] = {
    {"stream", read_stream},
    {"table", read_table},
    {"join", join},
    {"tumbling", tumbling},
    {"hopping", hopping},
    {"sliding", sliding},
    {"session", session},
    {"count", count},
    {"collect", collect},
    {"collect-merging", collect_merging},
    {"until-closes", until_closes},
    {"until-limit", until_limit},
    {"build", build},
    {"push", push},
    {"end", end},
    {0},
};

static void run_line(trial *t, char *line) {
    t->words = strsep(&line, "\n");
    const char *name = take_word(t);
    const struct command *command = commands;
    while (command->name && !is(name, command->name)) command++;
    if (!command->name) die("unknown command", name);
    command->run(t);
    if (t->words) die("too many words", t->words);
}

int main(void) {
    trial t = {0};
    char *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, stdin) >= 0) run_line(&t, line);
    free(line);
    return fflush(stdout) != 0;
}
