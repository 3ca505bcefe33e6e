/* admin_request.c - Each request has a queue of its own, so threads never get each other's answers.
 */
#include "io/kafka/admin_request.h"

void request_begin(admin *a, request *r) {
    r->admin = a;
    r->handle = admin_borrow(a)->client.handle;
    r->queue = rd_kafka_queue_new(r->handle);
    r->options = rd_kafka_AdminOptions_new(r->handle, RD_KAFKA_ADMIN_OP_ANY);
    rd_kafka_AdminOptions_set_request_timeout(r->options, CALL_TIMEOUT_MS, NULL, 0);
    rd_kafka_AdminOptions_set_operation_timeout(r->options, CALL_TIMEOUT_MS, NULL, 0);
}

oriel_status request_judge(const request *r, rd_kafka_resp_err_t code, const char *detail,
                           oriel_error *err) {
    if (!code || code == r->harmless) return ORIEL_OK;
    return client_fail(err, code, detail, "cannot %s %s", r->action, r->name);
}

static oriel_status read_answer(const request *r, rd_kafka_event_t *answer, oriel_error *err) {
    if (!answer) return request_judge(r, RD_KAFKA_RESP_ERR__TIMED_OUT, NULL, err);
    rd_kafka_resp_err_t code = rd_kafka_event_error(answer);
    return code ? request_judge(r, code, rd_kafka_event_error_string(answer), err)
                : r->read(r, answer, err);
}

oriel_status request_end(request *r, oriel_error *err) {
    rd_kafka_event_t *answer = rd_kafka_queue_poll(r->queue, 2 * CALL_TIMEOUT_MS);
    oriel_status status = read_answer(r, answer, err);
    if (answer) rd_kafka_event_destroy(answer);
    rd_kafka_AdminOptions_destroy(r->options);
    rd_kafka_queue_destroy(r->queue);
    admin_give_back(r->admin);
    return status;
}
