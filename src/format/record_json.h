/* record_json.h - A record as one line of JSON:
 *
 *     {"topic":"T","key":"a","value":{"N":1},"timestamp":9,
 *      "window":{"start":0,"end":10,"type":"time"},"headers":[{"KEY":"k","VALUE":"dg=="}]}
 *
 * A JSON payload stands as itself, a DELIMITED one as a string, a KAFKA one as its bare value and
 * a missing one as null. This is the form of ksql-test-runner's files. Bytes that are not UTF-8,
 * or not the JSON that they should be, stand as {"base64":"/w=="}.
 *
 * A payload with a schema stands as its data, without the schema's id, and is made with the schema
 * that its format has. One that cannot be decoded stands as base64. */
#pragma once

#include "base/json.h"
#include "format/record.h"

/* Appends the object, with no newline. */
void record_append_json(buffer *out, const char *topic, const record *r,
                        const record_format *format);

/* Makes the record that `object` stands for, in `a`, padded for a decoder. Its "topic" is not
 * read. What cannot be a record of this format is ORIEL_BAD_DATA. */
oriel_status record_from_json(const json *object, const record_format *format, arena *a,
                              record *out, oriel_error *err);
