/* avro_lockstep.c - Reads a group of records one field at a time, with a loop for each action.
 *
 * The shortcuts here load whole words, which the payloads' padding allows, and only ever give what
 * avro_run would. Whatever they do not cover goes to that. */
#include "base/scan.h"
#include "base/utf8.h"
#include "format/avro/avro_program.h"

enum { SHORT_TEXT_BYTES = 2 * WORD_BYTES };

/* A varint of up to eight bytes, with no branch on how many. Returns its end, or NULL. */
static inline const char *take_long(const char *at, int64_t *out) {
    uint64_t word = load_le64(at), ends = ~word & EACH_BYTE(0x80);
    if (UNLIKELY(!ends)) return NULL;
    uint64_t bits = word & (ends ^ (ends - 1));
    bits = (bits & UINT64_C(0x007F007F007F007F)) | (bits & UINT64_C(0x7F007F007F007F00)) >> 1;
    bits = (bits & UINT64_C(0x00003FFF00003FFF)) | (bits & UINT64_C(0x3FFF00003FFF0000)) >> 2;
    bits = (bits & UINT64_C(0x000000000FFFFFFF)) | (bits & UINT64_C(0x0FFFFFFF00000000)) >> 4;
    *out = (int64_t)(bits >> 1 ^ -(bits & 1));
    return at + word_first_mark(ends) + 1;
}

/* Up to 63 bytes, whose length takes one. */
static inline const char *take_short_bytes(const char *at, const char *end, slice *out) {
    unsigned char length = (unsigned char)*at;
    *out = (slice){at + 1, length / 2};
    return LIKELY(!(length & 0x81) && end - at > length / 2) ? out->data + out->size : NULL;
}

static inline bool is_ascii(slice text) {
    static const char top_bits[2 * SHORT_TEXT_BYTES] = "\x80\x80\x80\x80\x80\x80\x80\x80"
                                                       "\x80\x80\x80\x80\x80\x80\x80\x80";
    if (text.size > SHORT_TEXT_BYTES) return text_is_ascii(text);
    const char *mask = top_bits + SHORT_TEXT_BYTES - text.size;
    return !((load_le64(text.data) & load_le64(mask)) |
             (load_le64(text.data + WORD_BYTES) & load_le64(mask + WORD_BYTES)));
}

/* Returns the end of the value, which may lie beyond `end`; or NULL if there is no shortcut. */
static ALWAYS_INLINE const char *take_value(avro_action action, type_kind kind, const char *at,
                                            const char *end, value *out) {
    int64_t integer = 0;
    slice text;
    switch (action) {
    case DO_INT:
    case DO_LONG:
    case DO_SKIP_INT:
    case DO_SKIP_LONG:
        at = take_long(at, &integer);
        *out = value_integer(kind, integer);
        return action == DO_LONG || action == DO_SKIP_LONG || integer == (int32_t)integer ? at
                                                                                          : NULL;
    case DO_DOUBLE:
    case DO_SKIP_DOUBLE:
        *out = value_integer(TYPE_DOUBLE, (int64_t)load_le64(at)); /* The same bits. */
        return at + sizeof(double);
    case DO_STRING:
    case DO_SKIP_BYTES:
        at = take_short_bytes(at, end, &text);
        *out = value_string(text);
        return action == DO_SKIP_BYTES || (at && is_ascii(text)) ? at : NULL;
    default: return NULL;
    }
}

/* Returns NULL for a fault, which is explained when the payload is read on its own. That is also
 * the only way to count the items that take no bytes. */
static const char *take_slowly(const avro_step *step, const lane *l, payload_batch *b) {
    slice payload = b->payloads[l->row];
    avro_input in = avro_input_of(slice_between(l->at, payload.data + payload.size), b->scratch);
    value v = avro_run(&in, step);
    if (step->place != NO_PLACE) b->columns[step->place][l->row] = v;
    return in.problem || in.empty_items > 0 ? NULL : in.at;
}

static ALWAYS_INLINE void read_field(const avro_step *step, avro_action action, lane_group *group,
                                     payload_batch *b) {
    const slice *payloads = b->payloads;
    bool is_kept = action<DO_SKIP_INT, is_in_union = step->branch_count> 0;
    value *column = is_kept ? b->columns[step->place] : NULL;
    type_kind kind = is_kept ? step->to->kind : TYPE_NULL;
    char value_mark = (char)(step->branch * 2), null_mark = (char)(2 - value_mark);
    bool is_nullable = step->branch_count == 2;

    lane *live_end = group->live_end;
    for (lane *l = group->lanes; l < live_end;) {
        const char *end = payloads[l->row].data + payloads[l->row].size, *next = NULL;
        value v = VALUE_NULL;
        if (!is_in_union || *l->at == value_mark)
            next = take_value(action, kind, l->at + is_in_union, end, &v);
        else if (is_nullable && *l->at == null_mark)
            next = l->at + 1;
        if (UNLIKELY(!next || next > end))
            next = take_slowly(step, l, b);
        else if (is_kept)
            column[l->row] = v;
        if (LIKELY(next))
            l++->at = next;
        else
            live_end = lanes_drop(l, live_end);
    }
    group->live_end = live_end;
}

bool avro_can_keep_step(const avro_step *root) {
    for (size_t i = 0; i < root->step_count; i++)
        if (root->steps[i].repeats) return false;
    return root->action == DO_RECORD && root->branch_count == 0;
}

void avro_read_in_step(const avro_step *root, lane_group *group, payload_batch *b) {
    for (const avro_step *step = root->steps; step < root->steps + root->step_count; step++) {
        switch (step->action) {
        case DO_INT: read_field(step, DO_INT, group, b); break;
        case DO_LONG: read_field(step, DO_LONG, group, b); break;
        case DO_DOUBLE: read_field(step, DO_DOUBLE, group, b); break;
        case DO_STRING: read_field(step, DO_STRING, group, b); break;
        case DO_SKIP_INT: read_field(step, DO_SKIP_INT, group, b); break;
        case DO_SKIP_LONG: read_field(step, DO_SKIP_LONG, group, b); break;
        case DO_SKIP_DOUBLE: read_field(step, DO_SKIP_DOUBLE, group, b); break;
        case DO_SKIP_BYTES: read_field(step, DO_SKIP_BYTES, group, b); break;
        default: read_field(step, DO_CONVERT, group, b);
        }
    }
}
