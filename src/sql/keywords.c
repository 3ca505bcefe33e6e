/* keywords.c - Reserved words and units of time. No word is reserved that ksqlDB does not reserve,
 * since that would break somebody's column. Those that it reserves only for statements such as SHOW
 * and PRINT are names here, unless DESCRIBE could take them either way. */
#include "sql/keywords.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/text.h"

/* In alphabetical order. */
static const char *const reserved_words[] = {
    "ADVANCE",  "ALL",         "AND",          "AS",        "AT",      "BETWEEN",  "BY",
    "CASE",     "CAST",        "CREATE",       "DAYS",      "DECIMAL", "DELETE",   "DESCRIBE",
    "DISTINCT", "DROP",        "ELSE",         "END",       "EXISTS",  "EXTENDED", "FALSE",
    "FROM",     "FULL",        "GROUP",        "HAVING",    "HOPPING", "HOURS",    "IN",
    "INNER",    "INSERT",      "INTO",         "IS",        "JOIN",    "LEFT",     "LIKE",
    "LIMIT",    "MILLISECOND", "MILLISECONDS", "MINUTES",   "MONTHS",  "NOT",      "NULL",
    "ON",       "OR",          "OUTER",        "RETENTION", "RIGHT",   "SECONDS",  "SELECT",
    "SIZE",     "STREAM",      "STREAMS",      "TABLE",     "THEN",    "TO",       "TRUE",
    "TUMBLING", "VALUES",      "WHEN",         "WHERE",     "WINDOW",  "WITH",     "WITHIN",
    "YEARS",
};

const span_unit time_units[TIME_UNIT_COUNT] = {
    {"MILLISECOND", "MILLISECONDS", 1}, {"SECOND", "SECONDS", 1000}, {"MINUTE", "MINUTES", 60000},
    {"HOUR", "HOURS", 3600000},         {"DAY", "DAYS", 86400000},
};

static int compare_word(const void *key, const void *entry) {
    const slice *word = key;
    const char *reserved = *(const char *const *)entry;
    for (size_t i = 0; i < word->size; i++) {
        if (!reserved[i]) return 1;
        if (to_upper(word->data[i]) != reserved[i]) return to_upper(word->data[i]) - reserved[i];
    }
    return reserved[word->size] ? -1 : 0;
}

bool is_reserved_word(slice word) {
    return bsearch(&word, (const void *)reserved_words, LENGTH(reserved_words),
                   sizeof reserved_words[0], compare_word) != NULL;
}

const span_unit *time_unit_named(slice word) {
    for (const span_unit *unit = time_units; unit < time_units + TIME_UNIT_COUNT; unit++)
        if (text_is(word, unit->singular) || text_is(word, unit->plural)) return unit;
    return NULL;
}

void append_sql_span(buffer *out, int64_t ms) {
    const span_unit *unit = &time_units[ms ? TIME_UNIT_COUNT - 1 : 1];
    while (ms % unit->ms) unit--;
    buffer_printf(out, "%" PRId64 " %s", ms / unit->ms,
                  ms == unit->ms ? unit->singular : unit->plural);
}
