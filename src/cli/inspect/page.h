/* page.h - Text in columns, for a terminal or a picture.
 *
 * Whatever is measured, folded or padded here must be printable already. */
#pragma once

#include "base/glyphs.h"
#include "cli/cli.h"

/* A copy in `a` that cannot steer a terminal. Never NULL: check the arena afterwards. */
const char *printable(arena *a, slice text);

/* *rest is not empty. */
uint32_t take_character(slice *rest);

/* The text, or else its start or its end with an ellipsis, in that many columns. In `a`. */
const char *keep_start(arena *a, const char *text, size_t columns);
const char *keep_end(arena *a, const char *text, size_t columns);

/* These three take from *rest what fits in `columns`. Whole clauses, which may be none: */
slice take_clauses(slice *rest, size_t columns);
/* Whole words, or else a piece of the first. */
slice take_words(slice *rest, size_t columns);
/* Up to the end of a clause, or else a comma, if that makes a fair line. Else words. */
slice take_line(slice *rest, size_t columns);

enum { UNFOLDED = 1 << 30 };

typedef struct page {
    arena *arena; /* Holds the text, and all that goes into making it. */
    buffer text;
    size_t width; /* UNFOLDED if there is no terminal to fit. */
    bool colour;
} page;

page page_for_standard_output(arena *a);

void page_styled(page *p, text_style style, slice text);
/* Each pads the text to that many columns. */
void page_left(page *p, const char *text, size_t columns);
void page_right(page *p, const char *text, size_t columns);
/* Drops any spaces at the end first. */
void page_end_line(page *p);

/* Both take any bytes, and write whole lines that fit. */
void page_heading(page *p, slice text);
void page_paragraph(page *p, slice text);
