/* log_test.c - The embedded log against a model, and its cleaning at chosen times of day. */
#include <ftw.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "../unit/unit.h"

#include "io/clock.h"
#include "server/local/cleaner.h"
#include "server/local/log_reader.h"
#include "server/service/platform.h"

enum { READER_COUNT = 6, FILLER_BYTES = 4000 };

static oriel_error err;
static embedded_log the_log;
static arena scratch;
static char warning[sizeof err.message], filler[FILLER_BYTES];

static void ignore(UNUSED void *context) {
}

static void keep_warning(UNUSED void *context, const char *message) {
    snprintf(warning, sizeof warning, "%s", message);
}

static oriel_status open_log(void) {
    the_log = (embedded_log){.on_growth = ignore};
    return log_open(&the_log, "data", &err);
}

static void close_log(void) {
    log_close(&the_log);
    the_log = (embedded_log){0};
}

static void reopen_log(void) {
    close_log();
    assert_ok(open_log());
}

static int set_up(void **state) {
    char path[] = "/tmp/oriel-test-XXXXXX";
    if (!mkdtemp(path) || chdir(path) != 0) return -1;
    *state = strdup(path);
    warning[0] = '\0';
    for (size_t i = 0; i < sizeof filler; i++) filler[i] = (char)(i * i);
    return 0;
}

static int remove_entry(const char *path, UNUSED const struct stat *facts, UNUSED int kind,
                        UNUSED struct FTW *walk) {
    return remove(path);
}

static int tear_down(void **state) {
    close_log();
    arena_release(&scratch);
    int result = chdir("/") | nftw(*state, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
    free(*state);
    return result;
}

static log_topic *topic_with(const char *name, const char *cleanup, int64_t retention_ms) {
    topic_recipe recipe = {.name = name, .cleanup = cleanup, .retention_ms = retention_ms};
    log_topic *t;
    assert_ok(log_ensure(&the_log, &recipe, &t, &err));
    return t;
}

static partition_reader *reader_at(log_topic *t, int64_t offset) {
    partition_reader *r;
    assert_ok(log_reader_open(&the_log, t, offset, (gap_listener){keep_warning, NULL}, &r, &err));
    return r;
}

static fetched take(partition_reader *r) {
    fetched got;
    arena_reset(&scratch);
    assert_ok(partition_reader_take(r, &scratch, &got, &err));
    return got;
}

/* The model: a record is a function of its offset. Any payload may be missing or empty. */
static slice some_payload(uint64_t *seed) {
    int64_t kind = random_below(seed, 20);
    size_t size = kind == 1 ? 0 : (size_t)random_below(seed, kind == 2 ? FILLER_BYTES / 2 : 40);
    return (slice){kind ? filler + random_below(seed, FILLER_BYTES / 2) : NULL, kind ? size : 0};
}

static record record_at(int64_t offset, record_header headers[2]) {
    uint64_t seed = (uint64_t)offset;
    record r = {.headers = headers, .time_ms = (int64_t)random_next(&seed)};
    r.key = some_payload(&seed);
    r.value = some_payload(&seed);
    r.header_count = (size_t)random_below(&seed, 3);
    for (size_t i = 0; i < r.header_count; i++) {
        headers[i].key = some_payload(&seed);
        headers[i].value = some_payload(&seed);
    }
    return r;
}

static void assert_payload(slice actual, slice expected) {
    assert_true(!actual.data == !expected.data && slice_equal(actual, expected));
    if (actual.data) assert_int_equal(actual.data[actual.size + PAYLOAD_PADDING - 1], '\n');
}

static void assert_record(const record *actual, int64_t offset) {
    record_header headers[2];
    record expected = record_at(offset, headers);
    assert_int_equal(actual->time_ms, expected.time_ms);
    assert_payload(actual->key, expected.key);
    assert_payload(actual->value, expected.value);
    assert_int_equal(actual->header_count, expected.header_count);
    for (size_t i = 0; i < expected.header_count; i++) {
        assert_payload(actual->headers[i].key, headers[i].key);
        assert_payload(actual->headers[i].value, headers[i].value);
    }
}

static void append_model(log_topic *t, int64_t count) {
    for (int64_t offset = t->end, end = offset + count; offset < end; offset++) {
        record_header headers[2];
        record r = record_at(offset, headers);
        assert_ok(log_append(&the_log, t, &r, 1, &err));
    }
    assert_ok(log_flush(&the_log, &err));
}

/* Returns whether it is at the end. */
static bool check_take(partition_reader *r, int64_t *offset) {
    fetched got = take(r);
    for (size_t i = 0; i < got.count; i++) {
        assert_int_equal(got.offsets[i], *offset);
        assert_record(&got.records[i], (*offset)++);
    }
    assert_int_equal(got.next_offset, *offset);
    assert_int_equal(got.is_at_end, *offset == log_reader_topic(r)->end);
    return got.is_at_end;
}

static void assert_model_from(log_topic *t, int64_t offset) {
    partition_reader *r = reader_at(t, offset);
    while (!check_take(r, &offset)) continue;
    partition_reader_close(r);
}

static void readers_at_any_pace_get_every_record(UNUSED void **state) {
    assert_ok(open_log());
    log_topic *t = topic_with("t", "delete", 0);
    partition_reader *readers[READER_COUNT];
    int64_t offsets[READER_COUNT] = {0};
    for (size_t i = 0; i < READER_COUNT; i++) readers[i] = reader_at(t, 0);
    uint64_t seed = 1;
    for (int round = 0; round < 600; round++) {
        append_model(t, random_below(&seed, round % 100 == 50 ? 12000 : 8));
        for (size_t i = 0; i < READER_COUNT; i++)
            if (random_below(&seed, 1 << i) == 0) check_take(readers[i], &offsets[i]);
        assert_true(t->tail.size <= 1 << 20);
    }
    for (size_t i = 0; i < READER_COUNT; i++) {
        while (!check_take(readers[i], &offsets[i])) continue;
        partition_reader_close(readers[i]);
    }
    assert_int_equal(t->tail.size, 0);
    int64_t end = t->end;
    reopen_log();
    assert_int_equal(log_find(&the_log, "t")->end, end);
    assert_model_from(log_find(&the_log, "t"), end / 3);
}

static void a_reader_with_nothing_new_allocates_nothing(UNUSED void **state) {
    assert_ok(open_log());
    log_topic *t = topic_with("t", "delete", 0);
    append_model(t, 5);
    partition_reader *r = reader_at(t, 5);
    assert_true(take(r).is_at_end);
    assert_int_equal(scratch.held_bytes, 0);
    partition_reader_close(r);
}

static void a_topic_made_again_is_another(UNUSED void **state) {
    assert_ok(open_log());
    log_topic *t = topic_with("t", "delete", 0), *neighbour = topic_with("u", "delete", 0);
    uint64_t first_id = t->id;
    append_model(t, 300);
    append_model(neighbour, 300);
    partition_reader *r = reader_at(t, 0);
    assert_ok(log_delete(&the_log, t, &err));
    append_model(topic_with("t", "delete", 0), 2);
    fetched got;
    assert_int_equal(partition_reader_take(r, &scratch, &got, &err), ORIEL_FAILED);
    assert_string_equal(err.message, "topic t has been deleted");
    partition_reader_close(r);
    reopen_log();
    t = log_find(&the_log, "t");
    assert_true(t->id != first_id && t->end == 2);
    assert_model_from(t, 0);
    assert_model_from(log_find(&the_log, "u"), 0);
}

/* Returns how many steps the round took. */
static int clean_at(int64_t now_ms) {
    cleaner c;
    int step_count = 0;
    assert_ok(cleaner_init(&c, &(settings){0}, &err));
    for (cleaner_begin_round(&c, now_ms); c.is_in_round; step_count++)
        assert_ok(cleaner_step(&c, &the_log, &err));
    cleaner_release(&c);
    return step_count;
}

/* A topic's time never goes back, so setting it ahead of the clock dates what is appended next. */
static int64_t in_hours_ms(int hours) {
    static int64_t base_ms;
    if (!base_ms) base_ms = wall_clock_ms() + MS_PER_DAY;
    return base_ms + hours * MS_PER_HOUR;
}

static void retention_goes_by_when_blocks_were_appended(UNUSED void **state) {
    assert_ok(open_log());
    log_topic *topics[] = {topic_with("a", "delete", 10 * MS_PER_HOUR),
                           topic_with("default", "delete", 0), topic_with("ever", "delete", -1)};
    for (int hour = 0; hour < 40; hour++) {
        for (size_t i = 0; i < LENGTH(topics); i++) {
            topics[i]->appended_ms = in_hours_ms(hour);
            append_model(topics[i], 10);
        }
    }
    partition_reader *behind = reader_at(topics[0], 3);
    for (int hour = 10; hour <= 45; hour++) {
        clean_at(in_hours_ms(hour));
        assert_int_equal(topics[0]->start, (hour - 10) * 10);
    }
    int64_t offset = 350;
    assert_true(check_take(behind, &offset));
    assert_string_equal(
        warning, "offsets 3 to 349 of topic a passed its retention before they could be read");
    partition_reader_close(behind);
    clean_at(in_hours_ms(7 * 24 + 5));
    reopen_log();
    assert_int_equal(log_find(&the_log, "a")->start, 400);
    assert_int_equal(log_find(&the_log, "default")->start, 50);
    assert_model_from(log_find(&the_log, "default"), 50);
    assert_int_equal(log_find(&the_log, "ever")->start, 0);
}

/* Each word is a key's letter or _ for none, and a value's digit or - for none. */
static void append_words(log_topic *t, int hour, const char *words) {
    t->appended_ms = in_hours_ms(hour);
    for (size_t i = 0; i < strlen(words); i += 3) {
        record r = {0};
        if (words[i] != '_') r.key = (slice){&words[i], 1};
        if (words[i + 1] != '-') r.value = (slice){&words[i + 1], 1};
        assert_ok(log_append(&the_log, t, &r, 1, &err));
    }
    assert_ok(log_flush(&the_log, &err));
}

static void assert_words(const char *name, const char *expected) {
    log_topic *t = log_find(&the_log, name);
    partition_reader *r = reader_at(t, t->start);
    fetched got = take(r);
    buffer text = buffer_in(&scratch);
    for (size_t i = 0; i < got.count; i++) {
        const record *each = &got.records[i];
        buffer_printf(&text, "%s%d:%c%c", i ? " " : "", (int)got.offsets[i],
                      each->key.data ? *each->key.data : '_',
                      each->value.data ? *each->value.data : '-');
    }
    assert_string_equal(buffer_text(&text), expected);
    assert_true(got.is_at_end && got.next_offset == t->end);
    partition_reader_close(r);
}

static void compaction_keeps_the_last_of_each_key(UNUSED void **state) {
    assert_ok(open_log());
    log_topic *t = topic_with("t", "compact", 0);
    append_words(t, 0, "a1 b1 _1 a2 _- c1");
    append_words(t, 1, "b2 c- b3");
    append_words(t, 2, "a3 a-");
    clean_at(in_hours_ms(1) - 1);
    assert_words("t", "0:a1 1:b1 2:_1 3:a2 4:_- 5:c1 6:b2 7:c- 8:b3 9:a3 10:a-");
    clean_at(in_hours_ms(2));
    assert_words("t", "2:_1 3:a2 4:_- 7:c- 8:b3 9:a3 10:a-");
    clean_at(in_hours_ms(24));
    assert_words("t", "2:_1 4:_- 7:c- 8:b3 10:a-");
    reopen_log();
    clean_at(in_hours_ms(25));
    assert_words("t", "2:_1 4:_- 8:b3 10:a-");
    clean_at(in_hours_ms(100 * 24));
    assert_words("t", "2:_1 4:_- 8:b3");
    assert_string_equal(warning, "");
}

static void a_topic_can_both_expire_and_compact(UNUSED void **state) {
    assert_ok(open_log());
    log_topic *t = topic_with("t", "compact,delete", 5 * MS_PER_HOUR);
    append_words(t, 0, "a1 b1");
    append_words(t, 1, "c1");
    append_words(t, 2, "c2 b2 d1");
    append_words(t, 3, "d2");
    clean_at(in_hours_ms(4));
    assert_words("t", "0:a1 3:c2 4:b2 6:d2");
    clean_at(in_hours_ms(6));
    assert_words("t", "3:c2 4:b2 6:d2");
    append_words(t, 7, "d3");
    clean_at(in_hours_ms(8));
    assert_words("t", "7:d3");
}

static void more_keys_than_fit_in_memory_are_compacted(UNUSED void **state) {
    enum { KEY_COUNT = 5000 };
    assert_ok(open_log());
    log_topic *t = topic_with("t", "compact", 0);
    for (int i = 0; i < 2 * KEY_COUNT; i++) {
        store_be64(filler, (uint64_t)(i % KEY_COUNT));
        record r = {.key = {filler, sizeof filler}, .value = {"", 0}};
        assert_ok(log_append(&the_log, t, &r, 1, &err));
    }
    assert_ok(log_flush(&the_log, &err));
    assert_true(clean_at(in_hours_ms(0)) > 500);
    partition_reader *r = reader_at(t, 0);
    int64_t offset = KEY_COUNT;
    for (fetched got = {0}; !got.is_at_end;) {
        got = take(r);
        for (size_t i = 0; i < got.count; i++) assert_int_equal(got.offsets[i], offset++);
    }
    assert_int_equal(offset, 2 * KEY_COUNT);
    partition_reader_close(r);
    assert_true(clean_at(in_hours_ms(1)) < 5);
}

static void a_damaged_block_is_an_error(UNUSED void **state) {
    assert_ok(open_log());
    log_topic *t = topic_with("t", "delete", 0);
    append_model(t, 1);
    const slice damaged[] = {{"\0\0\7ab", 5}, {"\1\0\0\0\0", 5}, {"\0\0\0\0\1\0", 6}};
    for (size_t i = 0; i < LENGTH(damaged); i++) {
        assert_ok(log_put_block(&the_log, t, &(log_block){.end = 1, .records = damaged[i]}, &err));
        assert_ok(log_commit(&the_log, NULL, &err));
        partition_reader *r = reader_at(t, 0);
        fetched got;
        assert_int_equal(partition_reader_take(r, &scratch, &got, &err), ORIEL_IO);
        partition_reader_close(r);
    }
}

static void each_kind_of_directory_refuses_the_other(UNUSED void **state) {
    database *db;
    assert_int_equal(mkdir("data", S_IRWXU) | mkdir("data/registry", S_IRWXU), 0);
    assert_ok(open_log());
    assert_int_equal(database_open_for_log("data", &db, &err), ORIEL_MISUSE);
    assert_string_equal(err.message, "the data directory data is in use by another process");
    close_log();
    assert_int_equal(database_open("data", 0, &db, &err), ORIEL_MISUSE);
    assert_non_null(strstr(err.message, "was made by `oriel server` with no broker"));
    assert_ok(database_open("other", 0, &db, &err));
    database_close(db);
    assert_int_equal(database_open_for_log("other", &db, &err), ORIEL_MISUSE);
    assert_non_null(strstr(err.message, "was made by `oriel run`"));
}

typedef struct answer {
    waiter waiter;
    bool is_given;
    oriel_status status;
} answer;

static void keep_answer(waiter *w, oriel_status status, UNUSED const oriel_error *failure) {
    ((answer *)w)->is_given = true;
    ((answer *)w)->status = status;
}

static oriel_status append_and_wait(platform *p, int64_t offset) {
    record_header headers[2];
    record r = record_at(offset, headers);
    answer a = {.waiter = {.until = UNTIL_DURABLE, .on_settled = keep_answer}};
    TRY(p->class->append(p, &(source_def){.topic = "t"}, &r, 1, &err));
    p->class->await(p, &a.waiter);
    while (!a.is_given) {
        int64_t sleep_ms = INT64_MAX;
        oriel_status status = p->class->step(p, &sleep_ms, &err);
        assert_int_equal(status, a.status);
        uv_run(p->options.loop, UV_RUN_ONCE);
    }
    return a.status;
}

static platform *open_platform(void) {
    static const settings defaults;
    platform_options options = {.loop = uv_default_loop(),
                                .settings = &defaults,
                                .data_dir = "data",
                                .wake = ignore,
                                .warn = keep_warning};
    platform *p;
    assert_ok(local_platform_open(&options, &p, &err));
    return p;
}

static void close_platform(platform *p) {
    p->class->close(p);
    uv_run(uv_default_loop(), UV_RUN_DEFAULT);
    assert_int_equal(uv_loop_close(uv_default_loop()), 0);
}

static void a_write_that_fails_is_not_acknowledged(UNUSED void **state) {
    platform *p = open_platform();
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){4000, usual.rlim_max});
    int64_t count = 0, number;
    while (append_and_wait(p, count) == ORIEL_OK) count++;
    setrlimit(RLIMIT_FSIZE, &usual);
    assert_string_equal(err.message, "cannot write to the data directory data: File too large");
    assert_int_equal(append_and_wait(p, count), ORIEL_IO);
    assert_int_equal(p->class->add_command(p, slice_of("x"), &number, &err), ORIEL_IO);
    close_platform(p);
    assert_ok(open_log());
    assert_true(count > 0 && the_log.command_count == 0);
    assert_int_equal(log_find(&the_log, "t")->end, count);
    assert_model_from(log_find(&the_log, "t"), 0);
}

/* An order to copy topic t to topic COPY. The engine only plans it. */
static work_order order_a_copy(engine **e) {
    sql_script script = sql_script_of(
        slice_of("CREATE STREAM t (v STRING) WITH (kafka_topic='t', value_format='KAFKA');"
                 "CREATE STREAM copy AS SELECT * FROM t;"));
    const statement *s;
    outcome result;
    assert_ok(engine_new(&(engine_options){0}, e, &err));
    for (int i = 0; i < 2; i++) {
        assert_ok(engine_parse(*e, &script, &s, &err));
        assert_ok(engine_execute(*e, s, &result, &err));
    }
    query_info q = query_describe(result.started);
    return (work_order){
        .state_name = q.name, .id = q.id, .sql = q.sql, .plan = q.plan, .sink = q.sink};
}

static void append_many(platform *p, int count) {
    record r = {.value = slice_of("v")};
    while (count-- > 0) assert_ok(p->class->append(p, &(source_def){.topic = "t"}, &r, 1, &err));
}

/* Returns for how long it would then sleep. */
static int64_t step(platform *p) {
    int64_t sleep_ms = INT64_MAX;
    assert_ok(p->class->step(p, &sleep_ms, &err));
    uv_run(p->options.loop, UV_RUN_ONCE);
    return sleep_ms;
}

static int64_t count_copies(platform *p) {
    offset_range *range;
    size_t count;
    assert_ok(p->class->find_offsets(p, "COPY", &scratch, &range, &count, &err));
    return range->end;
}

static void positions_in_a_deleted_topic_do_not_apply_to_the_next(UNUSED void **state) {
    platform *p = open_platform();
    engine *e;
    work *w;
    work_order order = order_a_copy(&e);
    order.starts = &(position){.topic = "t", .offset = 2};
    order.start_count = 1;
    append_many(p, 3);
    step(p);
    assert_ok(p->class->start_work(p, &order, &w, &err));
    while (step(p) < MS_PER_MINUTE) continue;
    assert_int_equal(count_copies(p), 1);
    assert_ok(p->class->delete_topic(p, "t", &err));
    append_many(p, 10);
    step(p);
    assert_int_equal(p->class->check_work(p, w, &err), ORIEL_FAILED);
    assert_string_equal(err.message, "topic t has been deleted");
    p->class->stop_work(p, w);
    assert_ok(p->class->start_work(p, &order, &w, &err));
    step(p);
    p->class->stop_work(p, w);
    assert_int_equal(count_copies(p), 11);
    close_platform(p);
    engine_free(e);
}

static void later_appends_do_not_starve_a_waiter(UNUSED void **state) {
    enum { BACKLOG = 5000, MORE_THAN_A_STEP_TAKES = 2000 };
    platform *p = open_platform();
    engine *e;
    work *w;
    work_order order = order_a_copy(&e);
    answer a = {.waiter = {.until = UNTIL_PROCESSED, .on_settled = keep_answer}};
    assert_ok(p->class->start_work(p, &order, &w, &err));
    append_many(p, BACKLOG);
    p->class->await(p, &a.waiter);
    for (int i = 0; i < 20 && !a.is_given; i++) {
        append_many(p, MORE_THAN_A_STEP_TAKES);
        step(p);
    }
    query_figures figures;
    p->class->measure_work(p, w, &figures);
    assert_true(a.is_given && a.status == ORIEL_OK && figures.lag > 0);
    assert_true(count_copies(p) >= BACKLOG);
    p->class->stop_work(p, w);
    close_platform(p);
    engine_free(e);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(readers_at_any_pace_get_every_record),
        TEST(a_reader_with_nothing_new_allocates_nothing),
        TEST(a_topic_made_again_is_another),
        TEST(retention_goes_by_when_blocks_were_appended),
        TEST(compaction_keeps_the_last_of_each_key),
        TEST(a_topic_can_both_expire_and_compact),
        TEST(more_keys_than_fit_in_memory_are_compacted),
        TEST(a_damaged_block_is_an_error),
        TEST(each_kind_of_directory_refuses_the_other),
        TEST(a_write_that_fails_is_not_acknowledged),
        TEST(positions_in_a_deleted_topic_do_not_apply_to_the_next),
        TEST(later_appends_do_not_starve_a_waiter),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
