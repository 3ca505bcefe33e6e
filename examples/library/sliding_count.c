/* Counts each user's clicks in sliding windows of ten minutes, and gives each window once. This is
 * valid C and C++. In Kafka Streams it reads:
 *
 *     builder.stream("clicks").groupByKey()
 *         .windowedBy(SlidingWindows.ofTimeDifferenceAndGrace(ofMinutes(10), ofMinutes(30)))
 *         .count().suppress(untilWindowCloses(unbounded())).toStream().to("counts"); */
#include <inttypes.h>
#include <oriel.h>
#include <stdio.h>

static oriel_builder *count_clicks(void) {
    oriel_builder *builder = oriel_builder_new();
    oriel_grouped *clicks = oriel_group_by_key(oriel_stream_from(builder, "clicks", NULL, NULL));
    oriel_table *counts = oriel_count(oriel_sliding(clicks, 10 * ORIEL_MINUTE, 30 * ORIEL_MINUTE));
    oriel_to(oriel_to_stream(oriel_suppress_until_window_closes(counts, ORIEL_UNBOUNDED)),
             "counts");
    return builder;
}

static oriel_status print_count(void *file, const oriel_record *count) {
    fprintf((FILE *)file, "%.*s: %" PRId64 " from minute %" PRId64 " to %" PRId64 "\n",
            (int)count->key.size, count->key.data, oriel_count_in(count->value),
            count->window_start_ms / ORIEL_MINUTE, count->window_end_ms / ORIEL_MINUTE);
    return ORIEL_OK;
}

int main(void) {
    const oriel_record clicks[] = {
        {oriel_text("ada"), oriel_text("/"), 20 * ORIEL_MINUTE, 0, 0},
        {oriel_text("ada"), oriel_text("/cart"), 26 * ORIEL_MINUTE, 0, 0},
        {oriel_text("lin"), oriel_text("/"), 24 * ORIEL_MINUTE, 0, 0},
    };
    oriel_engine *engine;
    oriel_error err;
    bool has_failed = oriel_open(NULL, &engine, &err) ||
                      oriel_build(engine, count_clicks(), &err) ||
                      oriel_subscribe(engine, "counts", print_count, stdout, &err) ||
                      oriel_push(engine, "clicks", clicks, 3, &err) ||
                      oriel_advance_time(engine, 2 * ORIEL_HOUR, &err);
    if (has_failed) fprintf(stderr, "%s\n", err.message);
    oriel_close(engine, NULL);
    return has_failed;
}
