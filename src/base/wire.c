/* wire.c - Reads the pieces of stored formats, and never past their end. */
#include "base/wire.h"

uint64_t wire_take_unsigned(wire_reader *in) {
    uint64_t number = 0;
    for (size_t i = 0; i < MIN(in->rest.size, WIRE_MAX_NUMBER_BYTES); i++) {
        unsigned char byte = (unsigned char)in->rest.data[i];
        number |= (uint64_t)(byte & 0x7f) << (7 * i);
        if (byte & 0x80) continue;
        in->rest = slice_skip(in->rest, i + 1);
        return number;
    }
    wire_reject(in);
    return 0;
}

int64_t wire_take_signed(wire_reader *in) {
    uint64_t folded = wire_take_unsigned(in);
    return (int64_t)(folded & 1 ? ~(folded >> 1) : folded >> 1);
}

slice wire_take_exactly(wire_reader *in, size_t size) {
    if (size > in->rest.size) wire_reject(in);
    slice taken = {in->rest.data, MIN(size, in->rest.size)};
    in->rest = slice_skip(in->rest, taken.size);
    return taken;
}

double wire_take_double(wire_reader *in) {
    return double_from_bits(wire_take_word(in));
}

static int64_t if_possible(wire_reader *in, int64_t number, bool is_possible) {
    if (!is_possible) wire_reject(in);
    return is_possible ? number : 0;
}

int64_t wire_take_time(wire_reader *in) {
    int64_t time_ms = wire_take_signed(in);
    return if_possible(in, time_ms, wire_is_time(time_ms));
}

int64_t wire_take_clock_time(wire_reader *in) {
    int64_t time_ms = wire_take_signed(in);
    return if_possible(in, time_ms, wire_is_time(time_ms) || time_ms == INT64_MAX);
}

int64_t wire_take_row_count(wire_reader *in) {
    int64_t count = wire_take_signed(in), most = (int64_t)WIRE_MAX_ROW_COUNT;
    return if_possible(in, count, count >= -most && count <= most);
}

size_t wire_take_count(wire_reader *in) {
    uint64_t count = wire_take_unsigned(in);
    if (count <= in->rest.size) return (size_t)count;
    wire_reject(in);
    return 0;
}

slice wire_take_bytes(wire_reader *in) {
    return wire_take_exactly(in, wire_take_count(in));
}

oriel_status wire_fail_damaged(oriel_error *err) {
    return fail(err, ORIEL_IO, "a stored record is damaged");
}

oriel_status wire_check(const wire_reader *in, oriel_error *err) {
    return in->is_damaged ? wire_fail_damaged(err) : ORIEL_OK;
}

oriel_status wire_check_end(const wire_reader *in, oriel_error *err) {
    return in->is_damaged || in->rest.size ? wire_fail_damaged(err) : ORIEL_OK;
}
