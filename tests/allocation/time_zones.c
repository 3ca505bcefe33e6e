/* time_zones.c - Scenarios that load a time zone, which a process does only once. A zone that
 * there is no memory for must not pass for an unknown one, or for UTC. */
#include <stdlib.h>

#include "scenarios.h"

#define STREAM(properties) \
    "CREATE STREAM s (t STRING) WITH (kafka_topic='s', value_format='DELIMITED'" properties ");"

static void play_zone(run *r, const void *sql) {
    setenv("TZ", "Asia/Tokyo", 1);
    run_open(r, NULL, NULL);
    run_execute(r, sql);
    run_push(r, "s", NULL, "2025-03-14 09:00", 0);
    run_push(r, "s", NULL, "2025-03-14 09:00 Europe/Berlin", 0);
    run_finish(r);
    run_close(r);
}

#define ZONE(title, sql) \
    { .name = (title), .play = play_zone, .input = (sql), .needs_new_process = true }

size_t sweep_time_zones(void) {
    static const scenario scenarios[] = {
        ZONE("the zone of a window",
             STREAM("") "SELECT COUNT(*) AS n FROM s"
                        "  WINDOW TUMBLING (SIZE 1 DAY, TIME ZONE 'Asia/Kolkata') EMIT FINAL;"),
        ZONE(
            "zones in a time column",
            STREAM(", timestamp='t', timestamp_format='yyyy-MM-dd HH:mm[ VV]'") "SELECT t FROM s;"),
        ZONE("zones in functions",
             STREAM("") "SELECT STRINGTOTIMESTAMP(t, 'yyyy-MM-dd HH:mm[ VV]') AS a,"
                        "  TIMESTAMPTOSTRING(ROWTIME, 'HH:mm', 'America/Lima') AS b FROM s;"),
    };
    return sweep(scenarios, COUNT_OF(scenarios), EVERY_ONE);
}
