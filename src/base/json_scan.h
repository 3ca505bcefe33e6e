/* json_scan.h - JSON's tokens, in padded text (see scan.h). The tree parser and the record reader
 * both stand on these, so they cannot disagree about what is valid.
 *
 * A function that finds its token moves the cursor past it. One that does not returns false and
 * leaves the cursor on the byte at fault. */
#pragma once

#include "base/buffer.h"
#include "base/scan.h"
#include "base/text.h"

typedef struct json_cursor {
    const char *at, *end;
} json_cursor;

typedef struct json_string {
    slice raw; /* Between the quotes. */
    bool has_escapes;
} json_string;

typedef struct json_number {
    slice whole;    /* The digits before the point. */
    slice fraction; /* The digits after it, if any. */
    bool is_negative, has_exponent;
} json_number;

static ALWAYS_INLINE void json_skip_space(json_cursor *c) {
    for (; (unsigned char)*c->at <= ' ' && c->at < c->end; c->at++)
        if (*c->at != ' ' && *c->at != '\n' && *c->at != '\r' && *c->at != '\t') return;
}

/* A punctuation mark, after any white space. */
static ALWAYS_INLINE bool json_take(json_cursor *c, char mark) {
    if (UNLIKELY(*c->at != mark)) {
        json_skip_space(c);
        if (*c->at != mark) return false;
    }
    c->at++;
    return true;
}

/* Whether only white space is left. */
static ALWAYS_INLINE bool json_take_end(json_cursor *c) {
    if (UNLIKELY(c->at != c->end)) json_skip_space(c);
    return c->at == c->end;
}

/* null, true or false. */
static ALWAYS_INLINE bool json_take_word(json_cursor *c, const char *word) {
    if (memcmp(c->at, word, strlen(word)) != 0) return false;
    c->at += strlen(word);
    return true;
}

/* Passes the valid escapes and characters beyond ASCII that `at` starts with, if any. */
const char *json_pass_special(const char *at);

/* The rest of a string whose opening quote has been taken. It must be valid UTF-8. */
static ALWAYS_INLINE bool json_take_string(json_cursor *c, cpu_features cpu, json_string *out) {
    const char *start = c->at;
    out->has_escapes = false;
    c->at = scan_plain(c->at, &scan_quote, &scan_backslash, cpu);
    while (UNLIKELY(*c->at != '"')) {
        const char *next = json_pass_special(c->at);
        if (next == c->at) return false;
        out->has_escapes |= *c->at == '\\';
        c->at = scan_plain(next, &scan_quote, &scan_backslash, cpu);
    }
    out->raw = slice_between(start, c->at++);
    return true;
}

/* A member's name and its colon. */
static ALWAYS_INLINE bool json_take_name(json_cursor *c, cpu_features cpu, json_string *out) {
    return json_take(c, '"') && json_take_string(c, cpu, out) && json_take(c, ':');
}

/* What the string stands for: its own bytes, or a copy in `a` if it has escapes. Half a surrogate
 * pair becomes U+FFFD. Empty when out of memory. */
slice json_string_text(json_string string, arena *a);

static ALWAYS_INLINE bool json_take_digits(json_cursor *c, cpu_features cpu, slice *out) {
    const char *start = c->at;
    c->at = scan_digits(start, cpu);
    *out = slice_between(start, c->at);
    return c->at != start;
}

static ALWAYS_INLINE bool json_take_number(json_cursor *c, cpu_features cpu, json_number *out) {
    *out = (json_number){0};
    /* Digits are tried before a sign, so that their scan need not wait for the first byte. */
    if (UNLIKELY(!json_take_digits(c, cpu, &out->whole))) {
        if (*c->at != '-') return false;
        c->at++;
        out->is_negative = true;
        if (!json_take_digits(c, cpu, &out->whole)) return false;
    }
    /* A leading zero, "00" to "09". It is one test because a zero alone cannot be predicted. */
    if (UNLIKELY((load_be32(out->whole.data) >> 16) - ('0' << 8 | '0') < 10)) {
        c->at = out->whole.data + 1;
        return false;
    }
    if (*c->at == '.') {
        c->at++;
        if (UNLIKELY(!json_take_digits(c, cpu, &out->fraction))) return false;
    }
    if (LIKELY(*c->at != 'e' && *c->at != 'E')) return true;
    out->has_exponent = true;
    c->at += c->at[1] == '+' || c->at[1] == '-' ? 2 : 1;
    slice exponent;
    return json_take_digits(c, cpu, &exponent);
}
