/* svg.h - The few pieces of SVG that a picture is made of. Lengths are in pixels, and `classes` are
 * of the caller's style sheet. */
#pragma once

#include "base/buffer.h"

/* Appends printable text so that none of it is taken for markup. */
void svg_escape(buffer *out, slice text);

/* About how wide that is in 13 pixel Helvetica, and rather more than less. */
double svg_text_width(slice text);

/* `y` is the baseline. Writes nothing if the text is empty. */
void svg_text(buffer *out, const char *classes, double x, double y, slice text);
void svg_box(buffer *out, const char *classes, double x, double y, double width, double height);
void svg_line(buffer *out, const char *classes, double x1, double y1, double x2, double y2);
void svg_circle(buffer *out, const char *classes, double x, double y, double radius);
void svg_diamond(buffer *out, const char *classes, double x, double y, double radius);
/* The head of an arrow, with its tip at that place and pointing right. */
void svg_arrowhead(buffer *out, const char *classes, double x, double y);
