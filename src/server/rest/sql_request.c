/* sql_request.c - Reads the members that /ksql and the endpoints for queries share. */
#include "server/rest/sql_request.h"

#include <inttypes.h>

#include "base/number.h"
#include "base/text.h"
#include "base/utf8.h"
#include "io/clock.h"

enum { COMMAND_PATIENCE_MS = 5000, LONGEST_QUOTED_SCRIPT = 4096 };

enum { MOST_SQL_BYTES = 1 << 20 }; /* Once planned, it can take a hundred times as much. */

oriel_status sql_request_parse(arena *a, slice body, request_dialect dialect, sql_request *out,
                               oriel_error *err) {
    bool is_ksql = dialect == REQUEST_OF_KSQL;
    const json *request, *number;
    *out = (sql_request){.awaited_command = -1};
    TRY(request_parse(a, body, &request, err));
    TRY(request_text(request, is_ksql ? "ksql" : "sql", &out->sql, err));
    if (out->sql.size > MOST_SQL_BYTES)
        return fail(err, ORIEL_MISUSE, "a request can have at most %d bytes of SQL",
                    MOST_SQL_BYTES);
    TRY(request_member(request, is_ksql ? "streamsProperties" : "properties", JSON_OBJECT,
                       &out->properties, err));
    TRY(request_member(request, "sessionVariables", JSON_OBJECT, &out->variables, err));
    TRY(request_member(request, "requestProperties", JSON_OBJECT, &out->extras, err));
    TRY(request_member(request, "commandSequenceNumber", JSON_NUMBER, &number, err));
    if (!number) return ORIEL_OK;
    out->deadline_ms = monotonic_ms() + COMMAND_PATIENCE_MS;
    if (parse_int64(number->text, &out->awaited_command)) return ORIEL_OK;
    return fail(err, ORIEL_MISUSE, "\"commandSequenceNumber\" must be a whole number");
}

oriel_status sql_request_await(const sql_request *r, const service *s, bool *is_ready,
                               int64_t *sleep_ms, oriel_error *err) {
    *is_ready = r->awaited_command <= s->last_command;
    if (*is_ready) return ORIEL_OK;
    int64_t left_ms = r->deadline_ms - monotonic_ms();
    if (left_ms <= 0)
        return fail(err, ORIEL_UNAVAILABLE, "command %" PRId64 " has not reached this server",
                    r->awaited_command);
    *sleep_ms = MIN(*sleep_ms, left_ms);
    return ORIEL_OK;
}

oriel_status parse_next(draft *from, sql_script *script, const statement **out, slice *sql,
                        oriel_error *err) {
    *sql = utf8_cut(text_trim(script->rest), LONGEST_QUOTED_SCRIPT);
    TRY(engine_parse(from->engine, script, out, err));
    if (*out) *sql = slice_of((*out)->sql);
    return ORIEL_OK;
}
