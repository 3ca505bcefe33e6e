/* counters.c - Adds up what an engine and its queries have counted. */
#include "api/handle.h"

static oriel_status read_counter(const oriel_engine *h, oriel_counter counter, uint64_t *out,
                                 oriel_error *err) {
    engine_counts counts = engine_count(h->engine);
    uint64_t totals[ORIEL_ROW_ERRORS + 1] = {
        [ORIEL_RECORDS_READ] = counts.records_read,
        [ORIEL_RECORDS_SKIPPED] = counts.records_unreadable + counts.records_too_far_ahead,
    };
    TRY(REQUIRE(out, err));
    if ((size_t)counter >= LENGTH(totals))
        return fail(err, ORIEL_MISUSE, "there is no counter %d", (int)counter);
    const query *q;
    for (size_t i = 0; (q = engine_query(h->engine, i)); i++) {
        query_info info = query_describe(q);
        totals[ORIEL_RECORDS_LATE] += info.late_records;
        totals[ORIEL_RECORDS_KEYLESS] += info.keyless_records;
        totals[ORIEL_ROW_ERRORS] += info.row_errors;
    }
    *out = totals[counter];
    return ORIEL_OK;
}

oriel_status oriel_read_counter(oriel_engine *h, oriel_counter counter, uint64_t *out,
                                oriel_error *err) {
    TRY(call_begin(h, err));
    return call_end(h, read_counter(h, counter, out, &h->error), err);
}
