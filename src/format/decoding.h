/* decoding.h - What decoding records and decoding lines share. For use inside this folder. */
#pragma once

#include "format/format_class.h"

/* A reader, and the columns of a batch that its fields go to. */
typedef struct payload_decoder {
    payload_reader *reader;
    const size_t *indexes;
    size_t field_count;
    value **columns; /* For each field, in the batch at hand. */
    bool *is_met;    /* As in a payload_batch, of all batches so far. */
    const payload_shape *shape;
    size_t counted_field; /* As in counted_time.h. */
} payload_decoder;

#define NO_COLUMN SIZE_MAX /* The index of a field that goes nowhere. */

/* `wanted` marks columns of the batch. The decoder borrows its arguments. */
oriel_status payload_decoder_init(payload_decoder *d, const format_class *format,
                                  const payload_shape *shape, const size_t *indexes,
                                  const bool *wanted, cpu_features cpu, arena *a, oriel_error *err);

/* Accepts a zeroed decoder. */
void payload_decoder_release(payload_decoder *d);

/* Reads the payloads at the places that out->rows lists. *has_problems says whether any was
 * unreadable. */
oriel_status payload_decode(payload_decoder *d, const slice *payloads, row_flag absent_flag,
                            arena *scratch, decoded *out, bool *has_problems, oriel_error *err);

/* The caller's marks, NULL for all, as `width` marks in `a`. A window's bounds are always wanted,
 * and no column beyond the schema's is. */
oriel_status wanted_columns(const schema *s, const bool *wanted, size_t width, arena *a, bool **out,
                            oriel_error *err);

/* A result of `count` places, with no rows or problems yet. What decoding fills starts as NULL. */
oriel_status decoded_init(decoded *out, const schema *s, const bool *wanted, size_t width,
                          size_t count, arena *scratch, oriel_error *err);

/* Takes the rows that have a problem out of the batch. */
void decoded_drop_problems(decoded *out);

/* The end of a window that is no session. Like Kafka's, it stops at the greatest time. */
static inline int64_t window_end_of(const schema *s, int64_t start_ms) {
    if (s->calendar && start_ms >= -CALENDAR_MAX_MS && start_ms <= CALENDAR_MAX_MS)
        return calendar_end_ms(s->calendar, start_ms);
    int64_t end_ms;
    return __builtin_add_overflow(start_ms, s->window_size_ms, &end_ms) ? INT64_MAX : end_ms;
}
