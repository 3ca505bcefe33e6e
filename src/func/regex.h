/* regex.h - Java's regular expressions, on PCRE2. A regex belongs to one call site or reader,
 * and holds the last pattern that it was given, compiled, and its last match. */
#pragma once

#include "func/function.h"

typedef struct regex regex;

/* The call site's regex, compiled for `pattern`. On failure NULL, and *error is an error value. */
regex *regex_for_call(fn_call *call, slice pattern, value *error);

/* A regex of the caller's own. A malformed pattern is ORIEL_INVALID_SQL. */
oriel_status regex_compile(slice pattern, regex **out, oriel_error *err);
void regex_free(regex *r); /* Accepts NULL. */

/* Not counting group 0, the whole match. */
size_t regex_group_count(const regex *r);
/* The number of the group of that name, or -1. */
int regex_group_named(const regex *r, slice name);
/* NULL if the group has no name. */
const char *regex_group_name(const regex *r, size_t group);
bool regex_matches_empty_text(regex *r);

/* Walks the matches in a text, as Java's Matcher.find does. */
typedef struct regex_search {
    regex *regex;
    slice text;
    size_t next;
    slice match;
    const char *failure; /* Set if the search ended because it hit a limit. */
} regex_search;

regex_search regex_search_in(regex *r, slice text);
bool regex_find(regex_search *search);
/* A group of the last match: a STRING, or NULL if the group took no part in it. */
value regex_group(const regex_search *search, size_t group);
