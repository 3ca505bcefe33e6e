/* spans.c - Reads and writes short lengths of time. */
#include "cli/inspect/spans.h"

#include "base/number.h"
#include "base/text.h"
#include "base/wording.h"
#include "sql/keywords.h"
#include "sql/parser.h"

enum { SHORT_COUNT = 9999 };

typedef struct short_unit {
    const char *name;
    int64_t ms;
    int64_t least_ms; /* Of a span that is written with it: a day reads better as 24 h. */
} short_unit;

static const short_unit units[] = {
    {"d", MS_PER_DAY, 7 * MS_PER_DAY},
    {"h", MS_PER_HOUR, MS_PER_HOUR},
    {"min", MS_PER_MINUTE, MS_PER_MINUTE},
    {"s", MS_PER_SECOND, MS_PER_SECOND},
    {"ms", 1, 0},
};

static slice take_while(slice *rest, bool (*is_wanted)(char)) {
    slice taken = {rest->data, 0};
    while (taken.size < rest->size && is_wanted(rest->data[taken.size])) taken.size++;
    *rest = text_trim(slice_skip(*rest, taken.size));
    return taken;
}

/* 0 if there is no such unit. */
static int64_t unit_ms(slice name) {
    for (size_t i = 0; i < LENGTH(units); i++)
        if (text_is(name, units[i].name)) return units[i].ms;
    if (text_is(name, "m")) return MS_PER_MINUTE;
    const span_unit *sql_unit = time_unit_named(name);
    return sql_unit ? sql_unit->ms : 0;
}

bool parse_short_span(slice text, int64_t *ms) {
    slice rest = text_trim(text);
    *ms = 0;
    if (text_is(rest, "0")) return true;
    do {
        int64_t count;
        if (!parse_int64(take_while(&rest, is_digit), &count)) return false;
        int64_t each_ms = unit_ms(take_while(&rest, is_letter));
        if (each_ms == 0 || count > (SQL_MAX_SPAN_MS - *ms) / each_ms) return false;
        *ms += count * each_ms;
    } while (rest.size);
    return true;
}

static const short_unit *longest_unit_for(int64_t ms) {
    const short_unit *unit = units;
    while (ms < unit->least_ms) unit++;
    return unit;
}

static void append_in_unit(buffer *out, int64_t ms, const short_unit *unit) {
    append_grouped(out, (uint64_t)(ms / unit->ms));
    buffer_printf(out, " %s", unit->name);
}

void append_exact_span(buffer *out, int64_t ms) {
    if (ms == 0) buffer_append_char(out, '0');
    while (ms) {
        const short_unit *unit = longest_unit_for(ms);
        append_in_unit(out, ms, unit);
        ms %= unit->ms;
        if (ms) buffer_append_char(out, ' ');
    }
}

void append_rough_span(buffer *out, int64_t ms) {
    const short_unit *longest = longest_unit_for(ms), *whole = longest;
    while (ms % whole->ms) whole++;
    if (ms / whole->ms <= SHORT_COUNT)
        append_in_unit(out, ms, whole);
    else
        buffer_printf(out, "%.1f %s", (double)ms / (double)longest->ms, longest->name);
}
