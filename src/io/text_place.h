/* text_place.h - A place in a file's text, with the means to tell that it is still the same text.
 *
 * Only the content counts, so a file may be moved, copied or compressed. Hashing all of it would
 * slow reading by a tenth; a place knows how the text began and what came just before it. */
#pragma once

#include "base/wire.h"

typedef struct text_span {
    uint64_t offset, size, hash;
} text_span;

/* A zeroed place is the start of any text. */
typedef struct text_place {
    text_span head, tail; /* The place is the end of `tail`. */
} text_place;

typedef enum place_match {
    PLACE_FOUND,
    PLACE_CUT_OFF,  /* The text ends before it. */
    PLACE_REPLACED, /* The text before it has changed. */
    PLACE_MID_LINE, /* It was the end of a last line that had no newline, and has since grown. */
} place_match;

static inline uint64_t text_place_offset(const text_place *place) {
    return place->tail.offset + place->tail.size;
}

/* Moves the place to the end of `text`, which lies at `offset`. */
void text_place_pass(text_place *place, uint64_t offset, slice text);

typedef struct input_text input_text;

/* If the place is found, `text` is left at the start of the next record, which is at *offset.
 * Records of JSON need not end `is_between_lines`. */
oriel_status text_place_find(const text_place *place, bool is_between_lines, input_text *text,
                             place_match *match, uint64_t *offset, oriel_error *err);

/* Checks only how the text began, and leaves `text` there. */
oriel_status text_place_find_top(const text_place *place, input_text *text, place_match *match,
                                 oriel_error *err);

void text_place_put(buffer *out, const text_place *place);
text_place text_place_take(wire_reader *in);
