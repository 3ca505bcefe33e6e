/*
 * orders: the reference workload, on standard output.
 *
 *     cc -std=c11 -O2 -o orders orders.c
 *     ./orders COUNT [KEYS=1000] [SEED=1] [json|shuffled|csv]
 *
 * The last argument changes only how the same orders are written: as JSON Lines,
 * as those with each line's fields in a random order, or as CSV with no header.
 *
 * Only integer arithmetic is used, so the same arguments give the same bytes
 * on every platform, and a shorter run is a prefix of a longer one.
 *
 *   - Records average about 130 bytes. Strings vary in length; about 3% of
 *     records hold an escape and about 3% hold non-ASCII UTF-8.
 *   - Keys (order_zipcode) are skewed: rank = KEYS * u^3 for uniform u. With
 *     1000 keys the hottest has 10% of the records and the coldest about one
 *     every 3 s, so 2 s sessions range from endless to single-record.
 *   - The clock advances 0, 1 or 2 ms a record (1 ms on average). One record
 *     in ten is stamped 1 to 2000 ms behind the clock.
 *
 * Reference query: COUNT(*), SUM(amount), MAX(ts) per order_zipcode, with ts
 * as event time, 1 minute of grace and final results only, over each of:
 * tumbling 5 min; hopping 5 min advancing 10 s; sliding 10 s; session gap 2 s.
 */
#include <errno.h>
#include <inttypes.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LENGTH(array) (sizeof(array) / sizeof((array)[0]))
#define PICK(array) ((array)[below(LENGTH(array))])

#define START_MS UINT64_C(1700000000000)
#define MAX_DELAY_MS 2000
#define FIRST_ZIPCODE 10000
#define MAX_KEYS 1000000000
#define FIELD_COUNT 7
#define LONGEST_LINE 256

#define JSON_FIELDS                                                                  \
    "\"orderId\":%" PRIu64 ",\"ts\":%" PRIu64 ",\"order_zipcode\":\"%" PRIu64 "\","  \
    "\"item\":\"%s\",\"quantity\":%" PRIu64 ",\"amount\":%" PRIu64 ".%02" PRIu64 "," \
    "\"customer\":\"%s %c.\""
#define CSV_FIELDS \
    "%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",%s,%" PRIu64 ",%" PRIu64 ".%02" PRIu64 ",%s %c."

/* These need no escape in JSON and no quotes in CSV. */
static const char *const items[] = {
    "pen",  "mug",   "tea",    "lamp",   "book",     "sofa",
    "desk", "cable", "kettle", "laptop", "keyboard", "noise-cancelling headphones",
};
/* These are already in their JSON form. */
static const char *const escaped_items[] = {
    "27\\\" monitor", "A4\\/A5 paper", "gift\\nwrap", "caf\\u00e9 set", "\\ud83c\\udf81 box",
};
/* The same in CSV, where a space stands for the line break. */
static const char *const quoted_items[LENGTH(escaped_items)] = {
    "\"27\"\" monitor\"", "A4/A5 paper", "\"gift wrap\"", "caf\xc3\xa9 set", "\xf0\x9f\x8e\x81 box",
};
static const char *const names[] = {
    "Al", "Bo", "Ann", "Eve", "Raj", "Omar", "Mei", "Ivan", "Sofia", "Kwame", "Maximilian",
};
static const char *const non_ascii_names[] = {
    "Zo\xc3\xab", "Jos\xc3\xa9", "S\xc3\xb8ren", "\xe7\xbe\x8e\xe5\x92\xb2", "Kim \xf0\x9f\x8c\xb8",
};

typedef enum form { FORM_JSON, FORM_SHUFFLED, FORM_CSV } form;

typedef struct order {
    uint64_t id, time_ms, zipcode, quantity, cents;
    const char *item, *name;
    char initial;
} order;

static uint64_t rng_state;
static uint64_t shuffle_state; /* Apart, so that shuffling changes no order. */

/* The top 32 bits of SplitMix64. */
static uint64_t random32(uint64_t *state) {
    uint64_t z = (*state += UINT64_C(0x9e3779b97f4a7c15));
    z = (z ^ (z >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    z = (z ^ (z >> 27)) * UINT64_C(0x94d049bb133111eb);
    return (z ^ (z >> 31)) >> 32;
}

/* Uniform in [0, n), for n up to 2^32. */
static uint64_t below(uint64_t n) {
    return (random32(&rng_state) * n) >> 32;
}

/* In [0, n), with small values the most likely. */
static uint64_t skewed_below(uint64_t n) {
    uint64_t u = random32(&rng_state);
    uint64_t cube = (((u * u) >> 32) * u) >> 32;
    return (cube * n) >> 32;
}

static order draw_order(uint64_t id, uint64_t clock_ms, uint64_t keys, form written) {
    const char *const *awkward_items = written == FORM_CSV ? quoted_items : escaped_items;
    /* One draw a statement: C does not fix the order of evaluating initializers. */
    order drawn = {.id = id};
    drawn.time_ms = clock_ms - (below(10) == 0 ? 1 + below(MAX_DELAY_MS) : 0);
    drawn.zipcode = FIRST_ZIPCODE + skewed_below(keys);
    drawn.item = below(32) == 0 ? awkward_items[below(LENGTH(escaped_items))] : PICK(items);
    drawn.quantity = 1 + skewed_below(12);
    drawn.cents = 99 + skewed_below(50000);
    drawn.name = below(32) == 0 ? PICK(non_ascii_names) : PICK(names);
    drawn.initial = (char)('A' + below(26));
    return drawn;
}

static void format_order(const order *o, form written, char line[LONGEST_LINE]) {
    snprintf(line, LONGEST_LINE, written == FORM_CSV ? CSV_FIELDS : JSON_FIELDS, o->id, o->time_ms,
             o->zipcode, o->item, o->quantity, o->cents / 100, o->cents % 100, o->name, o->initial);
}

/* No value holds a comma, so the commas part the fields. */
static void print_shuffled(char *line) {
    char *fields[FIELD_COUNT] = {0};
    for (size_t i = 0; i < FIELD_COUNT; i++) {
        size_t place = (size_t)(random32(&shuffle_state) % (i + 1));
        fields[i] = fields[place];
        fields[place] = line;
        line += strcspn(line, ",");
        *line++ = '\0';
    }
    for (size_t i = 0; i < FIELD_COUNT; i++) printf("%c%s", i == 0 ? '{' : ',', fields[i]);
    puts("}");
}

static void usage(void) {
    fprintf(stderr,
            "usage: orders COUNT [KEYS=1000] [SEED=1] [json|shuffled|csv]  (KEYS from 1 to %d)\n",
            MAX_KEYS);
    exit(2);
}

static uint64_t number(const char *text) {
    char *end;
    errno = 0;
    uint64_t value = strtoull(text, &end, 10);
    if (*text < '0' || *text > '9' || *end != '\0' || errno != 0) usage();
    return value;
}

static form form_named(const char *name) {
    if (strcmp(name, "shuffled") == 0) return FORM_SHUFFLED;
    if (strcmp(name, "csv") == 0) return FORM_CSV;
    if (strcmp(name, "json") != 0) usage();
    return FORM_JSON;
}

int main(int argc, char **argv) {
    if (argc < 2 || argc > 5) usage();
    uint64_t count = number(argv[1]);
    uint64_t keys = argc > 2 ? number(argv[2]) : 1000;
    rng_state = argc > 3 ? number(argv[3]) : 1;
    form written = argc > 4 ? form_named(argv[4]) : FORM_JSON;
    if (keys < 1 || keys > MAX_KEYS) usage();

    uint64_t clock_ms = START_MS;
    for (uint64_t i = 0; i < count && !ferror(stdout); i++) {
        order drawn = draw_order(i + 1, clock_ms, keys, written);
        char line[LONGEST_LINE];
        format_order(&drawn, written, line);
        if (written == FORM_SHUFFLED) {
            print_shuffled(line);
        } else {
            printf(written == FORM_CSV ? "%s\n" : "{%s}\n", line);
        }
        clock_ms += below(3);
    }
    if (fflush(stdout) != 0 || ferror(stdout)) {
        perror("orders: standard output");
        return 1;
    }
    return 0;
}
