/* builder_test.c - Each step of the builder, and the ways in which its graph becomes queries. */
#include "library.h"

static oriel_builder *builder;

static oriel_stream *stream(const char *topic) {
    if (!builder) builder = oriel_builder_new();
    return oriel_stream_from(builder, topic, NULL, NULL);
}

static oriel_table *table(const char *topic) {
    if (!builder) builder = oriel_builder_new();
    return oriel_table_from(builder, topic, NULL, NULL);
}

static oriel_grouped *grouped(void) {
    return oriel_group_by_key(stream("in"));
}

static oriel_status build(void) {
    oriel_builder *built = builder;
    builder = NULL;
    return oriel_build(engine, built, &err);
}

static void show(oriel_stream *s) {
    oriel_for_each(s, note_record, NULL);
    assert_ok(build());
}

static void show_counts(oriel_table *t) {
    oriel_for_each(oriel_to_stream(t), note_count, NULL);
    assert_ok(build());
}

static uint64_t counter(oriel_counter which) {
    uint64_t count;
    assert_ok(oriel_read_counter(engine, which, &count, &err));
    return count;
}

static bool starts_with(void *letter, const oriel_record *r) {
    return r->value.size > 0 && r->value.data[0] == *(const char *)letter;
}

static void swap(UNUSED void *context, const oriel_record *r, oriel_output *out) {
    oriel_emit(out, r->value, r->key);
}

static void each_letter(UNUSED void *context, const oriel_record *r, oriel_output *out) {
    for (size_t i = 0; i < r->value.size; i++)
        oriel_emit(out, oriel_bytes_at(r->value.data + i, 1), r->key);
}

static void give_text(void *text, UNUSED const oriel_record *r, oriel_output *out) {
    oriel_return_bytes(out, oriel_text(text));
}

static void give_up(UNUSED void *context, UNUSED const oriel_record *r, oriel_output *out) {
    oriel_fail(out, "not today");
}

static int64_t time_in_value(UNUSED void *context, const oriel_record *r) {
    return r->value.data[0] - '1';
}

static void records_pass_with_their_missing_and_empty_parts(UNUSED void **state) {
    show(stream("in"));
    assert_ok(push("in", "a=1@1 ~=2@2 b=~@3 =@4"));
    assert_seen("a=1@1 ~=2@2 b=~@3 =@4");
}

static void maps_see_and_make_missing_parts(UNUSED void **state) {
    show(oriel_map(stream("in"), swap, NULL));
    assert_ok(push("in", "a=1@1 ~=2@2 b=~@3"));
    assert_seen("1=a@1 2=~@2 ~=b@3");
}

static void flat_map_gives_any_number(UNUSED void **state) {
    show(oriel_filter(oriel_flat_map(stream("in"), each_letter, NULL), starts_with, "a"));
    assert_ok(push("in", "a=xy@1 a=@2 b=z@3"));
    assert_seen("x=a@1 y=a@1");
}

static void map_must_emit_one_record(UNUSED void **state) {
    show(oriel_map(stream("in"), each_letter, NULL));
    assert_refused(push("in", "a=xy@1"), ORIEL_FAILED, "emitted 2 records");
}

static void a_function_that_gives_in_the_wrong_way_is_told_the_right_one(UNUSED void **state) {
    show(oriel_map_values(stream("in"), swap, NULL));
    assert_refused(push("in", "a=x@1"), ORIEL_FAILED, "must call oriel_return_bytes");
}

static void a_function_can_stop_the_engine(UNUSED void **state) {
    show(oriel_map_values(stream("in"), give_up, NULL));
    assert_refused(push("in", "a=x@1"), ORIEL_FAILED, "oriel_map_values: not today");
    assert_refused(oriel_poll(engine, 0, &err), ORIEL_FAILED, "not today");
}

static void branches_merge_again_in_order(UNUSED void **state) {
    oriel_stream *rest, *matching = oriel_branch(stream("in"), starts_with, "x", &rest);
    show(oriel_merge(oriel_map_values(matching, give_text, "X"), rest));
    assert_ok(push("in", "a=x@1 b=y@2 ~=x@3 c=~@4 ~=z@5"));
    assert_seen("a=X@1 b=y@2 ~=X@3 c=~@4 ~=z@5");
}

static void merged_topics_are_counted_together(UNUSED void **state) {
    show_counts(oriel_count(oriel_group_by_key(oriel_merge(stream("in"), stream("more")))));
    assert_ok(push("in", "a=x@1"));
    assert_ok(push("more", "a=y@2 b=y@3"));
    assert_seen("a=1@1 a=2@2 b=1@3");
}

static void an_extractor_sets_the_time_or_skips_the_record(UNUSED void **state) {
    builder = oriel_builder_new();
    show(oriel_stream_from(builder, "in", time_in_value, NULL));
    assert_ok(push("in", "a=8@0 a=0@0"));
    assert_seen("(topic in, offset 1: the timestamp -1 is before 1970) a=8@7");
    assert_int_equal(counter(ORIEL_RECORDS_SKIPPED), 1);
}

static void late_and_keyless_records_are_counted(UNUSED void **state) {
    show_counts(oriel_count(oriel_tumbling(grouped(), 10, 0)));
    assert_ok(push("in", "a=x@11 a=x@9 ~=x@12 a=~@13"));
    assert_seen("a[10,20]=1@11");
    assert_int_equal(counter(ORIEL_RECORDS_READ), 4);
    assert_int_equal(counter(ORIEL_RECORDS_LATE), 1);
    assert_int_equal(counter(ORIEL_RECORDS_KEYLESS), 1);
}

static void group_by_takes_a_new_key(UNUSED void **state) {
    show(oriel_to_stream(
        oriel_reduce(oriel_group_by(stream("in"), give_text, "k"), concatenate, "+")));
    assert_ok(push("in", "a=x@1 ~=y@2"));
    assert_seen("k=x@1 k=x+y@2");
}

static void show_final_concatenation(oriel_grouped *windowed) {
    oriel_table *all = oriel_aggregate(windowed, oriel_text(">"), concatenate, NULL, NULL);
    show(oriel_to_stream(oriel_suppress_until_window_closes(all, ORIEL_UNBOUNDED)));
    assert_ok(push("in", "a=x@18 a=y@12 a=z@15"));
    assert_ok(oriel_finish(engine, &err));
}

static void without_merge_hopping_windows_follow_arrival(UNUSED void **state) {
    show_final_concatenation(oriel_hopping(grouped(), 10, 5, 100));
    assert_seen("a[5,15]=>y@12 a[10,20]=>xyz@18 a[15,25]=>xz@18");
}

static void without_merge_sliding_windows_follow_arrival(UNUSED void **state) {
    show_final_concatenation(oriel_sliding(grouped(), 10, 100));
    assert_seen("a[2,12]=>y@12 a[5,15]=>yz@15 a[8,18]=>xyz@18 a[13,23]=>xz@18 a[16,26]=>x@18");
}

static void without_merge_sessions_follow_arrival(UNUSED void **state) {
    show_final_concatenation(oriel_session(grouped(), 3, 100));
    assert_seen("a[12,18]=>xyz@18");
}

static void merged_sessions_are_deleted_first(UNUSED void **state) {
    show(oriel_to_stream(oriel_reduce(oriel_session(grouped(), 3, 100), concatenate, NULL)));
    assert_ok(push("in", "a=x@18 a=y@12 a=z@15"));
    assert_seen("a[18,18]=x@18 a[12,12]=y@12 a[12,12]=~@12 a[18,18]=~@18 a[12,18]=yxz@18");
}

static void state_that_feeds_two_steps_is_kept_once(UNUSED void **state) {
    oriel_table *counts = oriel_count(oriel_tumbling(grouped(), 10, 0));
    oriel_for_each(oriel_to_stream(counts), note_count, "now");
    show_counts(oriel_suppress_until_window_closes(counts, ORIEL_UNBOUNDED));
    assert_ok(push("in", "a=x@11 a=x@12 a=x@5"));
    assert_ok(oriel_advance_time(engine, 19, &err));
    assert_seen("now:a[10,20]=1@11 now:a[10,20]=2@12");
    assert_ok(oriel_advance_time(engine, 20, &err));
    assert_seen("a[10,20]=2@12");
    assert_int_equal(counter(ORIEL_RECORDS_LATE), 1);
}

static void under_one_key(UNUSED void *context, const oriel_record *r, oriel_output *out) {
    oriel_emit(out, oriel_text("all"), r->value);
}

static void moving_time_does_not_make_final_rows_late_for_the_next_window(UNUSED void **state) {
    oriel_table *fine = oriel_count(oriel_tumbling(grouped(), 10, 5));
    oriel_stream *final =
        oriel_to_stream(oriel_suppress_until_window_closes(fine, ORIEL_UNBOUNDED));
    oriel_grouped *all = oriel_group_by_key(oriel_map(final, under_one_key, NULL));
    oriel_table *coarse = oriel_count(oriel_tumbling(all, 20, 0));
    show_counts(oriel_suppress_until_window_closes(coarse, ORIEL_UNBOUNDED));
    assert_ok(push("in", "a=x@1 b=x@19"));
    assert_ok(oriel_advance_time(engine, 24, &err));
    assert_seen("");
    assert_ok(oriel_advance_time(engine, 25, &err));
    assert_seen("all[0,20]=2@19");
}

static void a_time_limit_runs_from_the_first_held_row(UNUSED void **state) {
    show(oriel_to_stream(oriel_suppress_until_time_limit(table("in"), 10, ORIEL_UNBOUNDED)));
    assert_ok(push("in", "a=1@0 b=1@3 a=2@9 b=~@9"));
    assert_seen("");
    assert_ok(push("in", "c=1@10"));
    assert_seen("a=2@9");
    assert_ok(oriel_advance_time(engine, 13, &err));
    assert_seen("b=~@9");
    assert_ok(oriel_finish(engine, &err));
    assert_seen("c=1@10");
}

static void a_buffer_that_is_full_of_bytes_emits_early(UNUSED void **state) {
    oriel_buffer limits = {.max_bytes = 6, .emits_early = true};
    show(oriel_to_stream(oriel_suppress_until_time_limit(table("in"), 10, &limits)));
    assert_ok(push("in", "a=12@0 b=1234@1"));
    assert_seen("a=12@0");
    assert_ok(push("in", "b=1@2 c=123@3"));
    assert_seen("");
}

static void a_buffer_that_is_full_fails(UNUSED void **state) {
    oriel_table *counts = oriel_count(oriel_tumbling(grouped(), 10, 0));
    show_counts(oriel_suppress_until_window_closes(counts, &(oriel_buffer){.max_records = 2}));
    assert_ok(push("in", "a=x@1 b=x@2 a=x@3 c=x@10 d=x@11"));
    assert_seen("a[0,10]=2@3 b[0,10]=1@2");
    assert_refused(push("in", "e=x@12"), ORIEL_FAILED, "full, with 3 records of 27 bytes");
}

static void streams_join_within_their_spans_and_pad_when_time_moves(UNUSED void **state) {
    oriel_stream *right = oriel_filter(stream("right"), starts_with, "r");
    show(oriel_join(stream("left"), right, ORIEL_OUTER, 1, 5, 0, concatenate, "&"));
    assert_ok(push("left", "a=l@10"));
    assert_ok(push("right", "a=no@11 a=r@15 b=r@15"));
    assert_seen("a=l&r@15");
    assert_ok(oriel_advance_time(engine, 100, &err));
    assert_seen("b=&r@15");
}

static void a_stream_joins_itself(UNUSED void **state) {
    oriel_stream *in = stream("in");
    show(oriel_join(in, in, ORIEL_INNER, 0, 5, 0, concatenate, "&"));
    assert_ok(push("in", "a=1@10 a=2@12"));
    assert_seen("a=1&1@10 a=1&2@12 a=2&2@12");
}

static void a_stream_looks_up_a_table(UNUSED void **state) {
    show(oriel_join_table(oriel_map(stream("in"), swap, NULL), table("names"), ORIEL_LEFT,
                          concatenate, "&"));
    assert_ok(push("names", "a=Ada@0 b=Bo@0 b=~@0"));
    assert_ok(push("in", "1=a@1 2=b@2"));
    assert_seen("a=1&Ada@1 b=2&@2");
}

static void a_table_joins_an_aggregate(UNUSED void **state) {
    oriel_table *all = oriel_reduce(grouped(), concatenate, NULL);
    show(oriel_to_stream(oriel_join_tables(table("names"), all, ORIEL_INNER, concatenate, "&")));
    assert_ok(push("names", "a=Ada@1"));
    assert_ok(push("in", "a=x@2 b=x@3 a=y@4"));
    assert_ok(push("names", "a=~@5"));
    assert_seen("a=Ada&x@2 a=Ada&xy@4 a=~@5");
}

static void a_topic_is_read_by_a_subscriber_and_by_further_steps(UNUSED void **state) {
    oriel_to(oriel_to_stream(oriel_count(oriel_session(grouped(), 5, 0))), "counts");
    oriel_to(stream("in"), "copy");
    oriel_for_each(stream("copy"), note_record, "copy");
    assert_ok(build());
    assert_ok(oriel_subscribe(engine, "counts", note_count, NULL, &err));
    assert_ok(push("in", "a=x@1"));
    assert_seen("a[1,1]=1@1 copy:a=x@1");
}

static void a_topic_that_nothing_reads_is_warned_of(UNUSED void **state) {
    oriel_to(stream("in"), "out");
    assert_ok(build());
    assert_ok(push("in", "a=x@1"));
    assert_seen("(nothing reads what query out writes, and without a broker no topic keeps it)");
}

static void a_named_table_can_be_looked_up_and_read_by_sql(UNUSED void **state) {
    oriel_named(oriel_reduce(oriel_tumbling(grouped(), 10, 0), concatenate, NULL), "ALL_SO_FAR");
    assert_ok(build());
    assert_ok(oriel_materialize(engine, "all_so_far", 20, &err));
    assert_ok(oriel_execute(engine, "SELECT LEN(`VALUE`) FROM all_so_far", note_row, NULL, &err));
    assert_ok(push("in", "a=x@1 a=y@11 a=z@12 a=w@21"));
    assert_seen("1[0,10] 1[10,20] 2[10,20] 1[20,30]");
    oriel_value key = text_value("a");
    assert_ok(
        oriel_look_up(engine, "ALL_SO_FAR", &key, 1, INT64_MIN, INT64_MAX, note_row, NULL, &err));
    assert_seen("a|yz[10,20] a|w[20,30]");
}

static void sql_explains_a_builders_queries(UNUSED void **state) {
    oriel_stream *both = oriel_merge(oriel_map(stream("in"), swap, NULL), stream("more"));
    oriel_table *counts = oriel_count(oriel_sliding(oriel_group_by_key(both), 10, 0));
    show_counts(oriel_suppress_until_time_limit(counts, 5, ORIEL_UNBOUNDED));
    assert_ok(
        oriel_execute(engine, "SHOW QUERIES EXTENDED; DESCRIBE STREAMS", note_row, NULL, &err));
    const char *text = take_seen();
    assert_non_null(strstr(text, "Apply the program's oriel_map"));
    assert_non_null(strstr(text, "Aggregate COUNT("));
}

#define assert_step_refused(steps, words)             \
    do {                                              \
        (void)(steps);                                \
        assert_refused(build(), ORIEL_MISUSE, words); \
    } while (0)

static void the_first_wrong_step_is_reported_and_changes_nothing(UNUSED void **state) {
    assert_step_refused(oriel_count(oriel_tumbling(grouped(), 0, -1)), "oriel_tumbling: the size");
    assert_step_refused(oriel_hopping(grouped(), 5, 6, 0), "longer than the size");
    assert_step_refused(oriel_hopping(grouped(), 5, 0, 0), "the advance");
    assert_step_refused(oriel_hopping(grouped(), ORIEL_DAY, 1, 0), "over 1000000 windows");
    assert_step_refused(oriel_session(oriel_sliding(grouped(), 5, 0), 5, 0), "windows already");
    assert_step_refused(oriel_filter(stream("in"), NULL, NULL), "oriel_filter: its function");
    assert_step_refused(stream(""), "the name");
    assert_step_refused(oriel_merge(NULL, stream("in")), "one of its inputs is NULL");
    assert_step_refused(oriel_suppress_until_window_closes(table("in"), NULL), "has no windows");
    assert_step_refused(
        oriel_suppress_until_window_closes(oriel_count(oriel_tumbling(grouped(), 5, 0)),
                                           &(oriel_buffer){1, 0, true}),
        "more than once");
    assert_step_refused(
        oriel_group_by_key(oriel_to_stream(oriel_count(oriel_tumbling(grouped(), 5, 0)))),
        "the keys have windows");
    assert_step_refused(oriel_join_table(stream("a"), table("b"), ORIEL_OUTER, concatenate, NULL),
                        "inner or left");
    assert_step_refused(oriel_named(oriel_named(table("in"), "t"), "t"), "is called t already");
    assert_step_refused(oriel_count(grouped()), "lead nowhere");
    show(stream("in"));
    assert_ok(push("in", "a=x@1"));
    assert_seen("a=x@1");
}

static void steps_of_two_builders_do_not_mix(UNUSED void **state) {
    oriel_builder *other = oriel_builder_new();
    assert_step_refused(oriel_merge(stream("in"), oriel_stream_from(other, "more", NULL, NULL)),
                        "two builders");
    assert_refused(oriel_build(NULL, other, &err), ORIEL_MISUSE, "`engine` is NULL");
}

static void a_loop_is_refused(UNUSED void **state) {
    oriel_to(stream("in"), "in");
    assert_refused(build(), ORIEL_FAILED, "would read its own rows");
}

static void build_durable(const oriel_setting *settings, int64_t size_ms) {
    reopen(settings);
    oriel_table *all = oriel_aggregate(oriel_sliding(grouped(), size_ms, 5), oriel_text(""),
                                       concatenate, NULL, NULL);
    oriel_table *final =
        oriel_suppress_until_window_closes(all, &(oriel_buffer){.max_records = 99});
    show(oriel_to_stream(oriel_named(final, "final")));
    assert_ok(oriel_materialize(engine, "final", 100, &err));
}

static void every_step_goes_on_from_a_data_directory(UNUSED void **state) {
    static const char *const records[] = {"a=x@18", "a=y@12", "b=z@15", "a=w@30", "a=v@50"};
    oriel_setting settings[] = {{"data.dir", temporary_directory()}, {0}};
    for (size_t i = 0; i < sizeof records / sizeof *records; i++) {
        build_durable(settings, 10);
        assert_ok(push("in", records[i]));
    }
    assert_seen("b[5,15]=z@15 a[8,18]=xy@18 a[13,23]=x@18 a[20,30]=w@30");
    build_durable(settings, 10);
    oriel_value key = text_value("a");
    assert_ok(oriel_look_up(engine, "final", &key, 1, 9, 20, note_row, NULL, &err));
    assert_seen("a|x[13,23] a|w[20,30]");
    build_durable(settings, 11);
    assert_refused(push("in", "a=u@60"), ORIEL_MISUSE, "cannot go on from its stored state");
}

static void moving_time_does_not_overshoot_after_changes(UNUSED void **state) {
    oriel_stream *changes = oriel_to_stream(oriel_count(oriel_tumbling(grouped(), 10, 5)));
    oriel_grouped *all = oriel_group_by_key(oriel_map(changes, under_one_key, NULL));
    show_counts(oriel_count(oriel_tumbling(all, 10, 0)));
    assert_ok(oriel_advance_time(engine, 49, &err));
    assert_ok(push("in", "a=x@49"));
    assert_seen("all[40,50]=1@49");
}

static void a_builders_topics_leave_their_names_to_sql(UNUSED void **state) {
    oriel_to(stream("S"), "T");
    assert_ok(build());
    assert_ok(oriel_execute(engine,
                            "CREATE STREAM s (n INT) WITH (KAFKA_TOPIC='S', VALUE_FORMAT='JSON');"
                            "CREATE STREAM t (n INT) WITH (KAFKA_TOPIC='T', VALUE_FORMAT='JSON');"
                            "SELECT n FROM t",
                            note_row, NULL, &err));
    assert_ok(oriel_push_rows(engine, "s", (oriel_value[]){integer_value(7)}, 1, NULL, &err));
    assert_seen("7");
}

static void windowed_and_plain_keys_share_a_topic(UNUSED void **state) {
    oriel_to(oriel_to_stream(oriel_reduce(oriel_tumbling(grouped(), 10, 0), concatenate, NULL)),
             "out");
    oriel_to(stream("more"), "out");
    assert_ok(build());
    assert_ok(oriel_subscribe(engine, "out", note_record, NULL, &err));
    assert_ok(push("more", "a=x@1"));
    assert_seen("a=x@1");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        LIBRARY_TEST(records_pass_with_their_missing_and_empty_parts),
        LIBRARY_TEST(maps_see_and_make_missing_parts),
        LIBRARY_TEST(flat_map_gives_any_number),
        LIBRARY_TEST(map_must_emit_one_record),
        LIBRARY_TEST(a_function_that_gives_in_the_wrong_way_is_told_the_right_one),
        LIBRARY_TEST(a_function_can_stop_the_engine),
        LIBRARY_TEST(branches_merge_again_in_order),
        LIBRARY_TEST(merged_topics_are_counted_together),
        LIBRARY_TEST(an_extractor_sets_the_time_or_skips_the_record),
        LIBRARY_TEST(late_and_keyless_records_are_counted),
        LIBRARY_TEST(group_by_takes_a_new_key),
        LIBRARY_TEST(without_merge_hopping_windows_follow_arrival),
        LIBRARY_TEST(without_merge_sliding_windows_follow_arrival),
        LIBRARY_TEST(without_merge_sessions_follow_arrival),
        LIBRARY_TEST(merged_sessions_are_deleted_first),
        LIBRARY_TEST(state_that_feeds_two_steps_is_kept_once),
        LIBRARY_TEST(moving_time_does_not_make_final_rows_late_for_the_next_window),
        LIBRARY_TEST(a_time_limit_runs_from_the_first_held_row),
        LIBRARY_TEST(a_buffer_that_is_full_of_bytes_emits_early),
        LIBRARY_TEST(a_buffer_that_is_full_fails),
        LIBRARY_TEST(streams_join_within_their_spans_and_pad_when_time_moves),
        LIBRARY_TEST(a_stream_joins_itself),
        LIBRARY_TEST(a_stream_looks_up_a_table),
        LIBRARY_TEST(a_table_joins_an_aggregate),
        LIBRARY_TEST(a_topic_is_read_by_a_subscriber_and_by_further_steps),
        LIBRARY_TEST(a_topic_that_nothing_reads_is_warned_of),
        LIBRARY_TEST(a_named_table_can_be_looked_up_and_read_by_sql),
        LIBRARY_TEST(sql_explains_a_builders_queries),
        LIBRARY_TEST(the_first_wrong_step_is_reported_and_changes_nothing),
        LIBRARY_TEST(steps_of_two_builders_do_not_mix),
        LIBRARY_TEST(a_loop_is_refused),
        LIBRARY_TEST(every_step_goes_on_from_a_data_directory),
        LIBRARY_TEST(moving_time_does_not_overshoot_after_changes),
        LIBRARY_TEST(a_builders_topics_leave_their_names_to_sql),
        LIBRARY_TEST(windowed_and_plain_keys_share_a_topic),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
