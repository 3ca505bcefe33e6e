/* file_place.c - A topic's stored position is the places of its files, one after another. */
#include "runtime/file_place.h"

void file_place_put(buffer *out, const file_place *place) {
    wire_put_bytes(out, slice_of(place->path));
    text_place_put(out, &place->text);
    wire_put_bytes(out, slice_of("")); /* Version 1 has this field, and nothing reads it. */
    wire_put_unsigned(out, place->line_count);
    wire_put_unsigned(out, place->readable_count);
    wire_put_unsigned(out, place->unreadable_count);
    wire_put_unsigned(out, place->is_next_skipped);
    wire_put_unsigned(out, place->size_bytes);
    wire_put_signed(out, place->time_ms);
}

file_place file_place_take(wire_reader *in, arena *a) {
    file_place place;
    place.path = arena_text(a, wire_take_bytes(in));
    place.text = text_place_take(in);
    wire_take_bytes(in);
    place.line_count = wire_take_unsigned(in);
    place.readable_count = wire_take_unsigned(in);
    place.unreadable_count = wire_take_unsigned(in);
    place.is_next_skipped = wire_take_unsigned(in);
    place.size_bytes = wire_take_unsigned(in);
    place.time_ms = wire_take_signed(in);
    return place;
}
