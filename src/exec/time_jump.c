/* time_jump.c - Remembers jumps of stream time, and counts the records that each made late. */
#include "exec/time_jump.h"

/* The end of a long path says most. */
static void set_place(time_jump *jump, slice place) {
    if (place.size >= JUMP_PLACE_BYTES)
        place = slice_skip(place, place.size - JUMP_PLACE_BYTES + 1);
    memcpy(jump->place, place.data, place.size);
    jump->place[place.size] = '\0';
}

void jump_watch_note(jump_watch *w, int64_t from_ms, int64_t to_ms, slice place) {
    if (w->latest.late_records > w->worst.late_records) w->worst = w->latest;
    w->latest.from_ms = from_ms;
    w->latest.to_ms = to_ms;
    w->latest.late_records = 0;
    set_place(&w->latest, place);
}

void jump_watch_blame(jump_watch *w, int64_t closed_ms) {
    time_jump *jump = closed_ms > w->latest.from_ms ? &w->latest : &w->worst;
    jump->late_records += closed_ms > jump->from_ms && closed_ms <= jump->to_ms;
}

static void save_jump(const time_jump *jump, buffer *out) {
    wire_put_signed(out, jump->from_ms);
    wire_put_signed(out, jump->to_ms);
    wire_put_unsigned(out, jump->late_records);
    wire_put_bytes(out, slice_of(jump->place));
}

static void load_jump(time_jump *jump, wire_reader *in) {
    jump->from_ms = wire_take_time(in);
    jump->to_ms = wire_take_time(in);
    jump->late_records = wire_take_unsigned(in);
    set_place(jump, wire_take_bytes(in));
}

void jump_watch_save(const jump_watch *w, buffer *out) {
    save_jump(&w->latest, out);
    save_jump(&w->worst, out);
}

void jump_watch_load(jump_watch *w, wire_reader *in) {
    load_jump(&w->latest, in);
    load_jump(&w->worst, in);
}
