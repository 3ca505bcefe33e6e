/* SQL in a program: a function written in C, typed rows in and out, and a look at a key's windows.
 */
#include <inttypes.h>
#include <oriel.h>
#include <stdio.h>

static const char script[] =
    "CREATE STREAM readings (room STRING KEY, fahrenheit DOUBLE)"
    "  WITH (KAFKA_TOPIC='readings', VALUE_FORMAT='JSON');"
    "CREATE TABLE hourly AS SELECT room, AVG(CELSIUS(fahrenheit)) AS mean FROM readings"
    "  WINDOW TUMBLING (SIZE 1 HOUR, RETENTION 1 DAY, GRACE PERIOD 5 MINUTES)"
    "  GROUP BY room EMIT FINAL;"
    "SELECT room, mean FROM hourly WHERE mean > 25 EMIT CHANGES;";

static void celsius(void *context, const oriel_value *args, oriel_output *out) {
    (void)context;
    oriel_return(out, (oriel_value){ORIEL_DOUBLE, .real = (args[0].real - 32) / 1.8});
}

static oriel_status print_mean(void *label, const oriel_row *row) {
    oriel_bytes room = row->values[0].bytes;
    printf("%s: %.*s, hour %" PRId64 ", %.1f C\n", (const char *)label, (int)room.size, room.data,
           row->window_start_ms / ORIEL_HOUR, row->values[1].real);
    return ORIEL_OK;
}

static oriel_status push_reading(oriel_engine *engine, oriel_value room, double fahrenheit,
                                 int64_t time_ms, oriel_error *err) {
    oriel_value row[] = {room, {ORIEL_DOUBLE, .real = fahrenheit}};
    return oriel_push_rows(engine, "readings", row, 2, &time_ms, err);
}

int main(void) {
    const oriel_value attic = {ORIEL_STRING, .bytes = oriel_text("attic")};
    oriel_engine *engine;
    oriel_error err;
    bool has_failed =
        oriel_open(NULL, &engine, &err) ||
        oriel_define_function(engine, "CELSIUS(degrees DOUBLE) -> DOUBLE", celsius, NULL, &err) ||
        oriel_execute(engine, script, print_mean, "too warm", &err) ||
        oriel_materialize(engine, "hourly", 0, &err) ||
        push_reading(engine, attic, 68, 9 * ORIEL_HOUR, &err) ||
        push_reading(engine, attic, 77, 10 * ORIEL_HOUR, &err) ||
        push_reading(engine, attic, 86, 10 * ORIEL_HOUR + 30 * ORIEL_MINUTE, &err) ||
        oriel_advance_time(engine, 12 * ORIEL_HOUR, &err) ||
        oriel_look_up(engine, "hourly", &attic, 1, 0, ORIEL_DAY, print_mean, "kept", &err);
    if (has_failed) fprintf(stderr, "%s\n", err.message);
    oriel_close(engine, NULL);
    return has_failed;
}
