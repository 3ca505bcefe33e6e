/* record_codec.h - Records to rows and back. A codec belongs to one thread, and its record_format
 * must outlive it. */
#pragma once

#include "base/cpu.h"
#include "format/record.h"

typedef struct record_decoder record_decoder;

/* `wanted` marks the batch's columns to fill, or is NULL for all. The others are still checked. */
oriel_status record_decoder_new(const record_format *format, const bool *wanted, cpu_features cpu,
                                record_decoder **out, oriel_error *err);
void record_decoder_free(record_decoder *decoder); /* Accepts NULL. */

/* Fills the batch but for `causes`, ROWTIME, ROWPARTITION and ROWOFFSET, which it only allocates.
 * The result lives in `scratch` and points into the records and the decoder. Fails only for lack of
 * memory, or as the registry has: after ORIEL_UNAVAILABLE the same records may be given again. */
oriel_status record_decode(record_decoder *decoder, const record *records, size_t count,
                           arena *scratch, decoded *out, oriel_error *err);

/* Asks the registry for the schemas that these records name. After ORIEL_OK they can be decoded
 * without waiting for it. */
oriel_status record_find_schemas(const record_format *format, const record *records, size_t count,
                                 oriel_error *err);

typedef struct record_encoder record_encoder;

/* If the schema of a value's subject cannot hold the columns, this registers one that can. */
oriel_status record_encoder_new(const record_format *format, record_encoder **out,
                                oriel_error *err);
void record_encoder_free(record_encoder *encoder); /* Accepts NULL. */

/* Encodes one row. The record lives in `a`, and its payloads are padded for a decoder. A row that
 * its schema does not allow is ORIEL_BAD_DATA. */
oriel_status record_encode(record_encoder *encoder, const batch *rows, size_t row, arena *a,
                           record *out, oriel_error *err);
