/* without_kafka.c - Stands in for runtime/kafka/ in a build that leaves Kafka out.
 *
 * No run ever opens, so the other functions are here only to be linked. */
#include "runtime/kafka/kafka_run.h"

static oriel_status refuse(oriel_error *err) {
    return fail(err, ORIEL_MISUSE,
                "this Oriel was built without Kafka, so it cannot use a broker; build it with "
                "-DORIEL_WITH_KAFKA=ON");
}

oriel_status kafka_run_open(UNUSED engine *e, UNUSED const kafka_run_options *options,
                            kafka_run **out, oriel_error *err) {
    *out = NULL;
    return refuse(err);
}

oriel_status kafka_run_work(UNUSED kafka_run *r, oriel_error *err) {
    return refuse(err);
}

oriel_status kafka_run_start(UNUSED kafka_run *r, oriel_error *err) {
    return refuse(err);
}

oriel_status kafka_run_poll(UNUSED kafka_run *r, oriel_error *err) {
    return refuse(err);
}

oriel_status kafka_run_send(UNUSED kafka_run *r, oriel_error *err) {
    return refuse(err);
}

oriel_status kafka_run_flush(UNUSED kafka_run *r, oriel_error *err) {
    return refuse(err);
}

bool kafka_run_has_room(UNUSED const kafka_run *r, UNUSED size_t record_count,
                        UNUSED size_t byte_count) {
    return false;
}

oriel_status kafka_run_stop(UNUSED kafka_run *r, oriel_status status, UNUSED oriel_error *err) {
    return status;
}

void kafka_run_close(UNUSED kafka_run *r) {
}
