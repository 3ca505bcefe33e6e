/* tzif.c - Reads the TZif format of RFC 8536.
 *
 * A file is a header and a block with 32-bit times. From version 2 on, a second header, a block
 * with 64-bit times and a TZ rule between newlines follow, and replace the first block. A block is
 * cut into slices of checked size before anything in it is read. */
#include "base/tzif.h"

#include <stdlib.h>

#include "base/bytes.h"
#include "base/take.h"

enum {
    HEADER_BYTES = 44,
    VERSION_AT = 4,
    UT_FLAG_COUNT_AT = 20,
    STANDARD_FLAG_COUNT_AT = 24,
    LEAP_COUNT_AT = 28,
    TIME_COUNT_AT = 32,
    TYPE_COUNT_AT = 36,
    NAME_BYTES_AT = 40,
    TYPE_BYTES = 6, /* The offset, a summer flag, and where the name starts. */
    TYPE_NAME_AT = 5,
    LEAP_CORRECTION_BYTES = 4,
};

typedef struct block {
    char version;
    size_t time_bytes;
    slice times, type_indexes, types, names;
} block;

static oriel_status malformed(oriel_error *err, const char *cause) {
    return fail(err, ORIEL_BAD_DATA, "malformed time zone file: %s", cause);
}

static bool take_bytes(slice *rest, uint64_t size, slice *out) {
    if (size > rest->size) return false;
    *out = (slice){rest->data, (size_t)size};
    *rest = slice_skip(*rest, out->size);
    return true;
}

static uint64_t count_at(slice header, size_t place) {
    return load_be32(header.data + place);
}

static oriel_status take_block(slice *rest, size_t time_bytes, block *out, oriel_error *err) {
    slice header;
    if (!take_bytes(rest, HEADER_BYTES, &header) || !slice_starts_with(header, "TZif"))
        return malformed(err, "no TZif header");
    out->version = header.data[VERSION_AT];
    out->time_bytes = time_bytes;

    slice unused;
    uint64_t unused_bytes = count_at(header, LEAP_COUNT_AT) * (time_bytes + LEAP_CORRECTION_BYTES) +
                            count_at(header, STANDARD_FLAG_COUNT_AT) +
                            count_at(header, UT_FLAG_COUNT_AT);
    bool is_whole = take_bytes(rest, count_at(header, TIME_COUNT_AT) * time_bytes, &out->times) &&
                    take_bytes(rest, count_at(header, TIME_COUNT_AT), &out->type_indexes) &&
                    take_bytes(rest, count_at(header, TYPE_COUNT_AT) * TYPE_BYTES, &out->types) &&
                    take_bytes(rest, count_at(header, NAME_BYTES_AT), &out->names) &&
                    take_bytes(rest, unused_bytes, &unused);
    return is_whole ? ORIEL_OK : malformed(err, "it is cut short");
}

static oriel_status read_type(const block *b, size_t index, local_time *out, oriel_error *err) {
    if (index >= b->types.size / TYPE_BYTES) return malformed(err, "a time type is missing");
    const char *type = b->types.data + index * TYPE_BYTES;
    out->offset_seconds = (int32_t)load_be32(type);
    if (llabs(out->offset_seconds) > LOCAL_TIME_MAX_OFFSET_SECONDS)
        return malformed(err, "an offset is out of range");

    size_t name_at = (unsigned char)type[TYPE_NAME_AT];
    for (size_t i = 0; i < sizeof out->abbreviation && name_at + i < b->names.size; i++) {
        unsigned char c = (unsigned char)b->names.data[name_at + i];
        if (c > '~') break;
        out->abbreviation[i] = (char)c;
        if (c == '\0') return ORIEL_OK;
    }
    return malformed(err, "an abbreviation is not short ASCII text");
}

static oriel_status read_transitions(const block *b, zone_transition *out, oriel_error *err) {
    for (size_t i = 0; i < b->type_indexes.size; i++) {
        const char *time = b->times.data + i * b->time_bytes;
        out[i].epoch_seconds =
            b->time_bytes == sizeof(int32_t) ? (int32_t)load_be32(time) : (int64_t)load_be64(time);
        if (i > 0 && out[i].epoch_seconds <= out[i - 1].epoch_seconds)
            return malformed(err, "its transitions are out of order");
        TRY(read_type(b, (unsigned char)b->type_indexes.data[i], &out[i].after, err));
    }
    return ORIEL_OK;
}

static oriel_status read_footer(slice rest, zone_rules *out, oriel_error *err) {
    const char *end = take_char(&rest, '\n') ? memchr(rest.data, '\n', rest.size) : NULL;
    if (!end) return malformed(err, "no footer");
    out->has_yearly_rule = end > rest.data;
    if (out->has_yearly_rule && !posix_tz_parse(slice_between(rest.data, end), &out->yearly_rule))
        return malformed(err, "the footer is not a TZ rule");
    return ORIEL_OK;
}

oriel_status tzif_parse(slice bytes, zone_rules *out, oriel_error *err) {
    *out = (zone_rules){0};
    block b;
    TRY(take_block(&bytes, sizeof(int32_t), &b, err));
    if (b.version != '\0') {
        TRY(take_block(&bytes, sizeof(int64_t), &b, err));
        TRY(read_footer(bytes, out, err));
    }
    TRY(read_type(&b, 0, &out->first, err));
    if (b.type_indexes.size == 0) return ORIEL_OK;

    out->transitions = calloc(b.type_indexes.size, sizeof *out->transitions);
    if (!out->transitions) return fail_nomem(err);
    out->transition_count = b.type_indexes.size;
    oriel_status status = read_transitions(&b, out->transitions, err);
    if (status != ORIEL_OK) zone_rules_release(out);
    return status;
}

void zone_rules_release(zone_rules *rules) {
    free(rules->transitions);
    *rules = (zone_rules){0};
}

const local_time *zone_rules_at(const zone_rules *rules, int64_t epoch_seconds) {
    size_t passed = 0;
    size_t limit = rules->transition_count;
    while (passed < limit) {
        size_t middle = passed + (limit - passed) / 2;
        if (rules->transitions[middle].epoch_seconds <= epoch_seconds)
            passed = middle + 1;
        else
            limit = middle;
    }
    if (passed == rules->transition_count && rules->has_yearly_rule)
        return posix_tz_at(&rules->yearly_rule, epoch_seconds);
    return passed > 0 ? &rules->transitions[passed - 1].after : &rules->first;
}
