/* proto_finder.h - The first half of reading a message: one pass that notes where the bound fields
 * are, and steps over the others. It converts nothing and allocates nothing.
 *
 * Each bound field has a slot, and the fields of a oneof share one. Slot 0 takes all the rest,
 * which spares the pass a branch. A field that comes with the wrong wire type is one of those. */
#pragma once

#include "format/protobuf/proto_binding.h"

enum { LISTED_TAGS = 256 }; /* Those of the field numbers up to 31. */

/* What the latest pass saw of a field. If `count` is 0, the rest means nothing. */
typedef struct sighting {
    wire_value last;
    const char *first; /* Its first tag. */
    uint32_t tag;      /* Its last. */
    uint32_t count;
} sighting;

typedef struct field_finder {
    const proto_message *message;
    uint32_t *slot_of_field;
    uint32_t slot_of_tag[LISTED_TAGS];
    sighting *sightings;
    size_t slot_count;
    const char *end; /* Of the message in the latest pass. */
} field_finder;

/* Gives a finder to the binding and to all its parts, and a slot to each field. */
oriel_status finder_attach(message_binding *m, arena *a, oriel_error *err);

uint32_t finder_look_up(const field_finder *f, uint32_t tag);

static ALWAYS_INLINE uint32_t finder_slot(const field_finder *f, uint32_t tag) {
    return LIKELY(tag < LISTED_TAGS) ? f->slot_of_tag[tag] : finder_look_up(f, tag);
}

/* Returns what is wrong with the message, or NULL. */
const char *finder_pass(field_finder *f, slice message);
/* A pass that sees only one slot, and stops at the first field that is of another. */
void finder_pass_run(field_finder *f, uint32_t slot, proto_cursor *c);

/* Goes through all the occurrences in a slot again. */
typedef struct revisit {
    const field_finder *finder;
    proto_cursor cursor;
    uint32_t slot, left;
} revisit;

static inline revisit revisit_start(const field_finder *f, uint32_t slot) {
    const sighting *s = &f->sightings[slot];
    return (revisit){f, {s->first, f->end, NULL}, slot, s->count};
}

bool revisit_next(revisit *r, uint32_t *tag, wire_value *out);
