/* listing.h - The items of a JSON array or object as rows, in the shell's format. */
#pragma once

#include "cli/shell/shell.h"

enum { LISTING_MOST_COLUMNS = 6 };

typedef struct listing_column {
    const char *title;
    const char *member; /* Of the item; NULL for the item itself. */
    type_kind kind;
    /* Appends the text of a cell, given that member. NULL is for append_member. */
    void (*append)(buffer *out, const json *member);
} listing_column;

typedef struct listing {
    listing_column columns[LISTING_MOST_COLUMNS + 1]; /* Up to one with no title. */
} listing;

/* A cell with no text is NULL, but blank in a table. */
oriel_status append_listing(const turn *t, const listing *l, const json *first_item,
                            output_format format, buffer *out, oriel_error *err);

/* A scalar's text, an array's items with commas between them, or nothing for NULL. */
void append_member(buffer *out, const json *member);
/* One of the API's Schema objects, as SQL. */
void append_schema(buffer *out, const json *type);
/* The state of a query: RUNNING, or RUNNING:2, ERROR:1 if its servers differ. */
void append_query_state(buffer *out, const json *query);
