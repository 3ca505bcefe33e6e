/* stored_test.c - A data directory that an earlier release made with the builder goes on.
 *
 * With a path as its argument, this makes such a directory: see tests/fixtures/README.md. */
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "library.h"

static const char first_part[] = "a=x@18 a=y@12 b=z@15 a=w@30", later_part[] = "a=v@28 b=u@50";

static void show(oriel_table *table, oriel_record_consumer *consume) {
    oriel_for_each(oriel_to_stream(table), consume, NULL);
}

/* Every kind of state that only a program can have. */
static void start(const char *directory) {
    reopen((oriel_setting[]){{"data.dir", directory}, {0}});
    oriel_builder *b = oriel_builder_new();
    oriel_stream *in = oriel_stream_from(b, "in", NULL, NULL);
    oriel_grouped *by_key = oriel_group_by_key(in);
    oriel_table *counts = oriel_count(oriel_tumbling(by_key, 25, 5));
    oriel_table *all =
        oriel_aggregate(oriel_sliding(by_key, 10, 5), oriel_text(">"), concatenate, NULL, NULL);
    show(oriel_suppress_until_time_limit(counts, 20, ORIEL_UNBOUNDED), note_count);
    show(oriel_named(all, "all"), note_record);
    show(oriel_reduce(oriel_session(by_key, 12, 5), concatenate, NULL), note_record);
    oriel_for_each(oriel_join(in, in, ORIEL_LEFT, 0, 5, 5, concatenate, "&"), note_record, NULL);
    assert_ok(oriel_build(engine, b, &err));
    assert_ok(oriel_materialize(engine, "all", 100, &err));
}

static const char *go_on(void) {
    oriel_value key = text_value("a");
    take_seen();
    assert_ok(push("in", later_part));
    assert_ok(oriel_look_up(engine, "all", &key, 1, 0, 100, note_row, NULL, &err));
    return take_seen();
}

static void copy_tree(const char *from, const char *to) {
    const char *command[] = {"cp", "-RT", from, to, NULL};
    pid_t child;
    int status;
    assert_int_equal(posix_spawnp(&child, "cp", NULL, NULL, (char **)command, environ), 0);
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

static void a_directory_of_format_1_goes_on(UNUSED void **state) {
    start(NULL);
    assert_ok(push("in", first_part));
    char *unbroken = strdup(go_on());
    assert_non_null(strstr(unbroken, "a|>xy[8,18]"));

    const char *copy = temporary_directory();
    copy_tree(FIXTURES "/library-1", copy);
    start(copy);
    assert_string_equal(go_on(), unbroken);
    free(unbroken);
}

int main(int argc, char **argv) {
    if (argc == 2) {
        start(argv[1]);
        return push("in", first_part) || oriel_close(engine, &err);
    }
    const struct CMUnitTest tests[] = {LIBRARY_TEST(a_directory_of_format_1_goes_on)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
