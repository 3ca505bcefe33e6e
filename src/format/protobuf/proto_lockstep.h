/* proto_lockstep.h - Reads a group of messages in step, as lanes.h describes: one field of each,
 * and then the next. The guess is that fields come in the order of their numbers, which is how
 * every library writes them. This only ever accepts: a message that is at all in doubt drops out.
 */
#pragma once

#include "format/lanes.h"
#include "format/protobuf/proto_values.h"

typedef struct proto_lane {
    proto_cursor cursor; /* Has a problem once it has dropped out. */
    size_t row;
} proto_lane;

typedef struct proto_step proto_step;

typedef struct proto_lockstep {
    field_finder *finder;
    proto_step *steps;
    size_t step_count;
} proto_lockstep;

/* The binding has its finder. Its fields are columns, each with a slot of its own, and those that
 * cannot fail are wanted. */
oriel_status proto_lockstep_plan(const message_binding *m, arena *a, proto_lockstep *out,
                                 oriel_error *err);

/* The columns of a lane that drops out may hold anything. */
void proto_lockstep_read(const proto_lockstep *plan, proto_lane *lanes, size_t count,
                         payload_batch *b);
