/* svg.c - Writes SVG elements, one to a line. */
#include "cli/inspect/svg.h"

#include "base/utf8.h"
#include "cli/inspect/page.h"

void svg_escape(buffer *out, slice text) {
    while (text.size) {
        uint32_t c = take_character(&text);
        switch (c) {
        case '<': buffer_append_text(out, "&lt;"); break;
        case '>': buffer_append_text(out, "&gt;"); break;
        case '&': buffer_append_text(out, "&amp;"); break;
        case 0xFFFE: /* XML cannot hold these two in any form. */
        case 0xFFFF: buffer_printf(out, "\\u%04x", c); break;
        default: utf8_append(out, c);
        }
    }
}

static double character_width(uint32_t c) {
    if (c >= 0x1100) return 15;
    if (c >= 0x80) return 9;
    if (strchr(" .,:;'!/\\ijlftI", (int)c)) return 3.7;
    if (strchr("r-()", (int)c)) return 4.5;
    if (strchr("mwMW@%", (int)c)) return 12.3;
    return c >= 'A' && c <= 'Z' ? 9.6 : 7.3;
}

double svg_text_width(slice text) {
    double width = 0;
    while (text.size) width += character_width(take_character(&text));
    return width;
}

void svg_text(buffer *out, const char *classes, double x, double y, slice text) {
    if (text.size == 0) return;
    buffer_printf(out, "  <text x=\"%.1f\" y=\"%.1f\"", x, y);
    if (*classes) buffer_printf(out, " class=\"%s\"", classes);
    buffer_append_char(out, '>');
    svg_escape(out, text);
    buffer_append_text(out, "</text>\n");
}

void svg_box(buffer *out, const char *classes, double x, double y, double width, double height) {
    buffer_printf(out,
                  "  <rect class=\"%s\" x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\" "
                  "rx=\"4\"/>\n",
                  classes, x, y, width, height);
}

void svg_line(buffer *out, const char *classes, double x1, double y1, double x2, double y2) {
    buffer_printf(out, "  <path class=\"%s\" d=\"M%.1f %.1fL%.1f %.1f\"/>\n", classes, x1, y1, x2,
                  y2);
}

void svg_circle(buffer *out, const char *classes, double x, double y, double radius) {
    buffer_printf(out, "  <circle class=\"%s\" cx=\"%.1f\" cy=\"%.1f\" r=\"%.1f\"/>\n", classes, x,
                  y, radius);
}

void svg_diamond(buffer *out, const char *classes, double x, double y, double radius) {
    buffer_printf(out, "  <path class=\"%s\" d=\"M%.1f %.1fL%.1f %.1f %.1f %.1f %.1f %.1fZ\"/>\n",
                  classes, x - radius, y, x, y - radius, x + radius, y, x, y + radius);
}

void svg_arrowhead(buffer *out, const char *classes, double x, double y) {
    buffer_printf(out, "  <path class=\"%s\" d=\"M%.1f %.1fl-7 -4.5v9Z\"/>\n", classes, x, y);
}
