/* text.c - Comparing, trimming and shortening text, and spelling suggestions. */
#include "base/text.h"

#include "base/utf8.h"

enum { EXCERPT_BYTES = 60, LONGEST_SUGGESTION = 64 };

bool text_is(slice text, const char *word) {
    for (size_t i = 0; i < text.size; i++)
        if (!word[i] || to_upper(text.data[i]) != to_upper(word[i])) return false;
    return word[text.size] == '\0';
}

bool text_abbreviates(slice text, const char *word) {
    for (size_t i = 0; i < text.size; i++)
        if (!word[i] || to_upper(text.data[i]) != to_upper(word[i])) return false;
    return text.size > 0;
}

slice text_trim(slice text) {
    while (text.size && (unsigned char)text.data[0] <= ' ') text = slice_skip(text, 1);
    while (text.size && (unsigned char)text.data[text.size - 1] <= ' ') text.size--;
    return text;
}

bool text_has_digit(slice text) {
    for (size_t i = 0; i < text.size; i++)
        if (is_digit(text.data[i])) return true;
    return false;
}

size_t text_count(slice text, char c) {
    size_t count = 0;
    for (const char *at; text.size && (at = memchr(text.data, c, text.size)); count++)
        text = slice_skip(text, (size_t)(at + 1 - text.data));
    return count;
}

slice text_excerpt(slice text) {
    return utf8_cut(text, EXCERPT_BYTES);
}

static bool same_letter(char a, char b) {
    return to_upper(a) == to_upper(b);
}

/* Insertions, deletions, replacements and swaps of neighbours, ignoring case. */
static size_t edit_distance(slice a, slice b) {
    unsigned char cost[LONGEST_SUGGESTION + 1][LONGEST_SUGGESTION + 1];
    for (size_t i = 0; i <= a.size; i++) cost[i][0] = (unsigned char)i;
    for (size_t j = 0; j <= b.size; j++) cost[0][j] = (unsigned char)j;
    for (size_t i = 1; i <= a.size; i++) {
        for (size_t j = 1; j <= b.size; j++) {
            int best = cost[i - 1][j - 1] + !same_letter(a.data[i - 1], b.data[j - 1]);
            best = MIN(best, MIN(cost[i - 1][j], cost[i][j - 1]) + 1);
            if (i > 1 && j > 1 && same_letter(a.data[i - 1], b.data[j - 2]) &&
                same_letter(a.data[i - 2], b.data[j - 1]))
                best = MIN(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = (unsigned char)best;
        }
    }
    return cost[a.size][b.size];
}

void suggestion_offer(suggestion *s, const char *candidate) {
    slice wanted = slice_of(s->wanted), offered = slice_of(candidate);
    if (wanted.size > LONGEST_SUGGESTION || offered.size > LONGEST_SUGGESTION) return;
    size_t distance = edit_distance(wanted, offered);
    if (distance > MAX(wanted.size, offered.size) / 3) return;
    if (s->best && distance >= s->distance) return;
    s->best = candidate;
    s->distance = distance;
}

void suggestion_append(const suggestion *s, oriel_error *err) {
    if (s->best) error_append(err, "; did you mean %s?", s->best);
}
