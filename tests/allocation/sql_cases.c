/* sql_cases.c - Makes a scenario of every case in tests/sql, so that whatever SQL is tested at all
 * is also tested without memory. Its assertions are left out, and all its topics are watched. */
#include <ctype.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "scenarios.h"

#define CASE_MARK "--@test:"

enum { MAX_CASES = 4096, MAX_SQL_BYTES = 4 << 20, MAX_TOPICS = 32, NAME_BYTES = 256 };

typedef struct sql_case {
    char name[NAME_BYTES];
    const char *preamble, *body;
} sql_case;

typedef struct player {
    run *run;
    int64_t clock_ms;
    bool may_have_new_topics;
    char topics[MAX_TOPICS][NAME_BYTES];
    size_t topic_count;
} player;

static bool starts_with(const char *text, const char *start) {
    return strncasecmp(text, start, strlen(start)) == 0;
}

static const char *skip_blanks(const char *sql) {
    while (isspace((unsigned char)*sql) || starts_with(sql, "--"))
        sql += *sql == '-' ? strcspn(sql, "\n") : 1;
    return sql;
}

static const char *end_of_statement(const char *sql) {
    for (char quote = 0; *sql; sql++) {
        if (!quote) sql = skip_blanks(sql);
        if (!*sql) break;
        if (!quote && *sql == ';') return sql + 1;
        if (*sql == quote)
            quote = 0;
        else if (!quote && strchr("'\"`", *sql))
            quote = *sql;
    }
    return sql;
}

static oriel_status list_topic(void *context, const oriel_row *row) {
    player *p = context;
    if (p->topic_count == MAX_TOPICS) return ORIEL_QUEUE_FULL;
    char *name = p->topics[p->topic_count];
    snprintf(name, NAME_BYTES, "%.*s", (int)row->values[0].bytes.size, row->values[0].bytes.data);
    size_t first = 0;
    while (strcmp(p->topics[first], name) != 0) first++;
    p->topic_count += first == p->topic_count;
    return ORIEL_OK;
}

static void watch_new_topics(player *p) {
    size_t watched = p->topic_count;
    CALL(p->run, oriel_execute, "SHOW TOPICS;", list_topic, p);
    for (; watched < p->topic_count; watched++)
        CALL(p->run, oriel_subscribe, p->topics[watched], run_take_record, p->run);
    p->may_have_new_topics = false;
}

static int64_t span_ms(const char *text) {
    static const struct {
        const char *name;
        int64_t ms;
    } units[] = {{"SECOND", ORIEL_SECOND},
                 {"MINUTE", ORIEL_MINUTE},
                 {"HOUR", ORIEL_HOUR},
                 {"DAY", ORIEL_DAY}};
    char *unit;
    int64_t count = strtoll(text, &unit, 10);
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (starts_with(skip_blanks(unit), units[i].name)) return count * units[i].ms;
    return count;
}

static void play_statement(player *p, const char *sql) {
    static const char advance[] = "ADVANCE CLOCK BY";
    if (starts_with(sql, "ASSERT")) return;
    if (starts_with(sql, advance)) {
        p->clock_ms += span_ms(sql + strlen(advance));
        CALL(p->run, oriel_set_clock, p->clock_ms);
        return;
    }
    if (starts_with(sql, "INSERT") && p->may_have_new_topics) watch_new_topics(p);
    p->may_have_new_topics |= starts_with(sql, "CREATE");
    run_execute(p->run, sql);
}

static void play_script(player *p, const char *sql) {
    static char statement[MAX_SQL_BYTES];
    while (*(sql = skip_blanks(sql)) && !p->run->is_out_of_memory) {
        const char *end = end_of_statement(sql);
        *(char *)mempcpy(statement, sql, (size_t)(end - sql)) = '\0';
        play_statement(p, statement);
        sql = end;
    }
}

static void play_case(run *r, const void *input) {
    const sql_case *c = input;
    player p = {.run = r};
    run_open(r, NULL, NULL);
    play_script(&p, c->preamble);
    play_script(&p, c->body);
    run_finish(r);
    run_close(r);
}

static struct {
    char text[MAX_SQL_BYTES];
    sql_case cases[MAX_CASES];
    scenario scenarios[MAX_CASES];
    size_t text_size, count;
} all;

static char *read_file(const char *path) {
    FILE *file = fopen(path, "r");
    if (!file) return NULL;
    char *text = all.text + all.text_size;
    all.text_size += fread(text, 1, MAX_SQL_BYTES - all.text_size - 1, file) + 1;
    fclose(file);
    return all.text_size < MAX_SQL_BYTES ? text : NULL;
}

static bool add_cases(const char *path) {
    char *text = read_file(path);
    if (!text) return false;
    for (char *mark = text; (mark = strstr(mark, CASE_MARK)); all.count++) {
        if (all.count == MAX_CASES) return false;
        *mark = '\0';
        mark += strlen(CASE_MARK);
        size_t title_size = strcspn(mark, "\n");
        sql_case *c = &all.cases[all.count];
        *c = (sql_case){.preamble = text, .body = mark + title_size};
        snprintf(c->name, sizeof c->name, "%s:%.*s", basename(path), (int)title_size, mark);
        all.scenarios[all.count] =
            (scenario){.name = c->name, .play = play_case, .input = c, .may_be_refused = true};
    }
    return true;
}

size_t sweep_sql_cases(void) {
    glob_t found;
    bool is_read = glob(SQL_TESTS "/{,*/}*.sql", GLOB_BRACE, NULL, &found) == 0;
    for (size_t i = 0; is_read && i < found.gl_pathc; i++) is_read = add_cases(found.gl_pathv[i]);
    globfree(&found);
    return is_read ? sweep(all.scenarios, all.count, DEPTH(24, 10)) : 1;
}
