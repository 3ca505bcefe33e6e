/* framing.h - The rows of a query on their way to a client, framed as it has asked. */
#pragma once

#include "server/rest/call.h"

typedef enum framing_kind {
    FRAMING_V1,        /* One array of objects, with a line for each. */
    FRAMING_DELIMITED, /* A line for the header, and one for each row's array. */
    FRAMING_ARRAY,     /* The same values as one array. */
    FRAMING_WEBSOCKET,
} framing_kind;

/* Start from the first two members, and set the next six before any row. */
typedef struct framing {
    call *call;
    framing_kind kind;
    const char *query_id;
    const plan *plan;
    const schema *pulled_table; /* If the query is a pull on one. */
    bool selects_all;           /* With a star. */
    int64_t rows_left;          /* Under its LIMIT. */
    bool tells_keys;            /* The header is to have keyColumns, mayDelete and warnings. */

    /* In FRAMING_V1, a row may be a Protobuf message instead of an array. */
    bool is_protobuf;
    slice proto_schema;
    struct payload_writer *proto_writer;
    buffer message;

    buffer text; /* Not yet sent. */
    bool has_begun, has_ended;
} framing;

/* By Accept. /query-stream has other defaults than /query. */
oriel_status framing_choose(framing *f, bool is_query_stream, oriel_error *err);
/* Sets `plan`. Fails if the framing cannot hold its columns. */
oriel_status framing_take_plan(framing *f, const plan *p, oriel_error *err);

/* Sends the header. The first row, or the end, does that too. */
oriel_status framing_begin(framing *f, oriel_error *err);
/* A row_sink. */
oriel_status framing_write(void *context, const batch *rows, oriel_error *err);
/* `final_message` is NULL for a pull on a table. */
void framing_end(framing *f, const char *final_message);
/* As a refusal of the request if nothing has been sent, and else in place of a row. */
void framing_fail(framing *f, const refusal *r);
void framing_release(framing *f);

/* framing_header.c: adds the header to `text`, for framing_begin. */
void framing_put_header(framing *f);
