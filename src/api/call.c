/* call.c - Lets one call at a time into an engine, and remembers the failure that stopped it. */
#include "api/handle.h"

oriel_status report_to_caller(oriel_status status, const oriel_error *own, oriel_error *err) {
    if (status != ORIEL_OK && err) *err = *own;
    return status;
}

static oriel_status refuse(oriel_status status, const char *message, oriel_error *err) {
    return err ? fail(err, status, "%s", message) : status;
}

oriel_status call_enter(oriel_engine *h, oriel_error *err) {
    if (!h) return refuse(ORIEL_MISUSE, "`engine` is NULL", err);
    if (engine_owns_thread(h->engine) || atomic_exchange(&h->is_in_call, true))
        return refuse(
            ORIEL_BUSY,
            "the engine cannot be called from its own callback, or by two threads at once", err);
    h->callers_meter = meter_switch(NULL);
    h->is_at_work = false;
    arena_reset(&h->scratch);
    return ORIEL_OK;
}

oriel_status call_begin(oriel_engine *h, oriel_error *err) {
    TRY(call_enter(h, err));
    return h->failure == ORIEL_OK ? ORIEL_OK : call_end(h, h->failure, err);
}

oriel_status call_end(oriel_engine *h, oriel_status status, oriel_error *err) {
    bool is_refusal =
        status == ORIEL_MISUSE || status == ORIEL_INVALID_SQL || status == ORIEL_QUEUE_FULL;
    if (h->is_at_work || !is_refusal) h->failure = status;
    report_to_caller(status, &h->error, err);
    meter_switch(h->callers_meter);
    atomic_store(&h->is_in_call, false);
    return status;
}
