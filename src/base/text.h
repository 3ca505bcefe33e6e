/* text.h - ASCII helpers that ignore the locale, and the means of a good message. */
#pragma once

#include "base/error.h"
#include "base/slice.h"

static inline bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static inline bool is_letter(char c) {
    return (c >= 'A' && c <= 'Z') || (c >= 'a' && c <= 'z');
}

static inline char to_upper(char c) {
    return (char)(c >= 'a' && c <= 'z' ? c - 'a' + 'A' : c);
}

static inline char to_lower(char c) {
    return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

/* The value of a hexadecimal digit, or -1. */
static inline int hex_digit_value(char c) {
    if (is_digit(c)) return c - '0';
    return to_upper(c) >= 'A' && to_upper(c) <= 'F' ? to_upper(c) - 'A' + 10 : -1;
}

/* Whether `text` is `word` in any letter case. */
bool text_is(slice text, const char *word);
/* Whether `text` is a start of `word` in any letter case, and not empty. */
bool text_abbreviates(slice text, const char *word);

/* Strips bytes up to and including the space from both ends, as Java's trim does. */
slice text_trim(slice text);

/* How many times `c` is in `text`. */
size_t text_count(slice text, char c);
bool text_has_digit(slice text);

/* The start of a user's text, short enough for a message: "%.*s" with SLICE_ARGS. */
slice text_excerpt(slice text);

/* Finds the name that was probably meant. Start from {.wanted = name} and offer candidates. */
typedef struct suggestion {
    const char *wanted;
    const char *best; /* NULL until a candidate is close enough. */
    size_t distance;
} suggestion;

void suggestion_offer(suggestion *s, const char *candidate);
/* Adds "; did you mean X?" to the message if there is a suggestion. */
void suggestion_append(const suggestion *s, oriel_error *err);
