/* waiting_room.c - Keeps and stores the rows that wait to be padded. */
#include "exec/waiting_room.h"

static void save_waiter(const shelf *s, const void *payload, buffer *out) {
    row_save(((const waiting_room *)s)->shape, ((const waiter *)payload)->row, out);
}

static oriel_status load_waiter(shelf *s, void *payload, deadline due, wire_reader *in,
                                oriel_error *err) {
    waiting_room *room = (waiting_room *)s;
    TRY(row_load_kept(room->shape, in, &s->keeper->scratch, &((waiter *)payload)->row, err));
    return timer_shelf_set(&room->waiters, payload, due, err);
}

static void release_waiter(UNUSED const shelf *s, void *payload) {
    held_free(((waiter *)payload)->row);
}

void waiting_room_open(waiting_room *room, keeper *k, char letter, const row_shape *shape) {
    static const shelf_class class = {
        .save = save_waiter,
        .load = load_waiter,
        .release = release_waiter,
        .deadline_of = timer_shelf_deadline_of,
        .forget_deadlines = timer_shelf_forget_deadlines,
    };
    timer_shelf_open(&room->waiters, k, letter, &class, sizeof(waiter));
    room->shape = shape;
}

static oriel_status name_of(waiting_room *room, slice key, uint64_t ticket, hashed_key *out,
                            oriel_error *err) {
    room->name.size = 0;
    buffer_append(&room->name, key);
    wire_put_word(&room->name, ticket);
    *out = key_hashed(buffer_slice(&room->name), room->waiters.keys.keeper->seed);
    return buffer_check(&room->name, err);
}

/* A ticket is found taken only when records are replayed over state that had got ahead of them. */
oriel_status waiting_room_enter(waiting_room *room, const join_row *in, uint64_t *ticket,
                                oriel_error *err) {
    hashed_key name;
    shelf_claim claim;
    *ticket = ++room->last_ticket;
    TRY(name_of(room, in->key.bytes, *ticket, &name, err));
    TRY(shelf_change(&room->waiters.keys, NULL, name, &claim, err));
    waiter *w = claim.payload;
    held_free(w->row);
    w->row = row_keep(room->shape, in->row);
    if (!w->row) return fail_nomem(err);
    return timer_shelf_set(&room->waiters, w, (deadline){w->row->time_ms, key_prefix(name.bytes)},
                           err);
}

oriel_status waiting_room_leave(waiting_room *room, slice key, uint64_t ticket, oriel_error *err) {
    hashed_key name;
    void *found;
    TRY(name_of(room, key, ticket, &name, err));
    TRY(shelf_find(&room->waiters.keys, NULL, name, &found, err));
    return found ? timer_shelf_remove(&room->waiters, found, err) : ORIEL_OK;
}

void waiting_room_release(waiting_room *room) {
    buffer_release(&room->name);
}
