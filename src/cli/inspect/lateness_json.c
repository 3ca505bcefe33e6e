/* lateness_json.c - oriel lateness --format json. Programs rely on its names: add, but never
 * change. */
#include <inttypes.h>

#include "base/glyphs.h"
#include "base/json.h"
#include "cli/inspect/lateness.h"

/* Before a member or an item, unless it is the first. */
static void append_comma(buffer *out) {
    slice so_far = buffer_slice(out);
    if (!slice_ends_with(so_far, "{") && !slice_ends_with(so_far, "["))
        buffer_append_char(out, ',');
}

/* `start` is the value, or as much of it as is known. */
static void append_member(buffer *out, const char *name, const char *start) {
    append_comma(out);
    buffer_printf(out, "\"%s\":%s", name, start);
}

static void append_number(buffer *out, const char *name, uint64_t number) {
    append_member(out, name, "");
    buffer_printf(out, "%" PRIu64, number);
}

static void append_string(buffer *out, const char *name, const char *text) {
    append_member(out, name, "");
    size_t start = out->size;
    json_append_string(out, slice_of(text));
    escape_controls_from(out, start);
}

static void begin_item(buffer *out) {
    append_comma(out);
    buffer_append_char(out, '{');
}

static void append_subject(buffer *out, const inspection *in) {
    static const char *const states[] = {[ENDED_WITH_INPUT] = "finished",
                                         [ENDED_BY_SIGNAL] = "interrupted",
                                         [ENDED_BY_LIMIT] = "limit_reached"};
    static const char *const kinds[] = {[WINDOW_NONE] = "join",
                                        [WINDOW_TUMBLING] = "tumbling",
                                        [WINDOW_HOPPING] = "hopping",
                                        [WINDOW_SLIDING] = "sliding",
                                        [WINDOW_SESSION] = "session"};
    append_string(out, "state", states[in->ending]);
    append_string(out, "name", in->subject->name);
    append_string(out, "window", kinds[in->subject->kind]);
    append_number(out, "grace_ms", (uint64_t)in->subject->grace_ms);
}

static void append_counts(buffer *out, const lateness *l) {
    engine_counts read = engine_count(l->inspection->run->engine);
    query_info info = query_describe(l->inspection->subject->query->query);
    append_number(out, "records_read", read.records_read);
    append_number(out, "records_unreadable", read.records_unreadable);
    append_number(out, "records_too_far_ahead", read.records_too_far_ahead);
    append_number(out, "records_keyless", info.keyless_records);
    append_number(out, "records_measured", l->record_count);
    append_number(out, "records_behind", l->behind_count);
    append_number(out, "records_late", l->late_count);
}

static void append_percentiles(buffer *out, const lateness *l) {
    append_member(out, "behind_ms", l->behind_count ? "{" : "null");
    if (l->behind_count == 0) return;
    for (const percentile *p = l->percentiles; p < l->percentiles + PERCENTILE_COUNT; p++)
        append_number(out, p->json_name, (uint64_t)p->behind_ms);
    buffer_append_char(out, '}');
}

static void append_histogram(buffer *out, const lateness *l) {
    append_member(out, "histogram", "[");
    for (size_t i = 0; i < l->bucket_count; i++) {
        const bucket *b = &l->buckets[i];
        begin_item(out);
        append_number(out, "above_ms", (uint64_t)b->above_ms);
        if (b->up_to_ms == INT64_MAX)
            append_member(out, "up_to_ms", "null");
        else
            append_number(out, "up_to_ms", (uint64_t)b->up_to_ms);
        append_number(out, "records", b->count);
        buffer_append_char(out, '}');
    }
    buffer_append_char(out, ']');
}

static void end_item_with_loss(buffer *out, grace_loss loss) {
    append_number(out, "grace_ms", (uint64_t)loss.grace_ms);
    append_number(out, "records_lost", loss.lost_count);
    buffer_append_char(out, '}');
}

static void append_losses(buffer *out, const lateness *l) {
    append_member(out, "losses_are_exact", l->is_exact ? "true" : "false");
    append_member(out, "graces", "[");
    for (size_t i = 0; i < l->loss_count; i++) {
        begin_item(out);
        end_item_with_loss(out, l->losses[i]);
    }
    buffer_append_char(out, ']');
}

static void append_advice(buffer *out, const lateness *l) {
    append_member(out, "smallest_graces", "[");
    for (size_t i = 0; i < ADVICE_COUNT; i++) {
        begin_item(out);
        append_member(out, "keeps_percent", l->advice[i].percent);
        end_item_with_loss(out, l->advice[i].loss);
    }
    buffer_append_char(out, ']');
}

void lateness_write_json(const lateness *l, buffer *out) {
    buffer_append_char(out, '{');
    append_subject(out, l->inspection);
    append_counts(out, l);
    append_percentiles(out, l);
    append_histogram(out, l);
    append_losses(out, l);
    append_advice(out, l);
    buffer_append_text(out, "}\n");
}
