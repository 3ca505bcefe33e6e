/* waiting_room.h - The rows of one side of a join that wait to be padded, each due at its own
 * timestamp. Each has its own copy of its row, as it can outlast the one that is kept for matching,
 * and is found by the join key and a ticket. */
#pragma once

#include "exec/join.h"
#include "state/timer_shelf.h"

typedef struct waiting_room {
    timer_shelf waiters;
    const row_shape *shape;
    uint64_t last_ticket;
    buffer name;
} waiting_room;

typedef struct waiter {
    timer timer;
    kept_row *row;
} waiter;

void waiting_room_open(waiting_room *room, keeper *k, char letter, const row_shape *shape);
/* Tickets count from 1. */
oriel_status waiting_room_enter(waiting_room *room, const join_row *in, uint64_t *ticket,
                                oriel_error *err);
/* The row may have left already. */
oriel_status waiting_room_leave(waiting_room *room, slice key, uint64_t ticket, oriel_error *err);
void waiting_room_release(waiting_room *room);
