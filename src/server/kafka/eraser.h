/* eraser.h - Removes what queries have stored, in the background.
 *
 * A group cannot be deleted while other servers are still in it, so each erasure is tried for a
 * while. Every server tries, and the last to leave succeeds. */
#pragma once

#include "server/kafka/broker_link.h"

typedef struct erasure erasure;

/* Start from the members up to `database`. */
typedef struct eraser {
    broker_link *link;
    database *database;
    erasure *first;
} eraser;

oriel_status eraser_add(eraser *e, const char *group_name, oriel_error *err);
/* For before a group is used again: if it is still to be erased, that is done now, or fails. */
oriel_status eraser_settle(eraser *e, const char *group_name, oriel_error *err);

/* Several times a second. */
void eraser_tick(eraser *e);
/* Makes a last try at each. */
void eraser_close(eraser *e);
