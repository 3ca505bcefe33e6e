/* library.h - What the tests of the public interface share: one engine, and records as text.
 *
 * A record is written key=value@time, or key[start,end]=value@time, with ~ for no key or no value.
 */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "oriel.h"

#define UNUSED __attribute__((unused))

extern oriel_engine *engine;
extern oriel_error err;

#define assert_ok(call)                                         \
    do {                                                        \
        if ((call) != ORIEL_OK) {                               \
            print_error("%s failed: %s\n", #call, err.message); \
            fail();                                             \
        }                                                       \
    } while (0)

/* The message must hold `words`. */
#define assert_refused(call, status, words)                           \
    do {                                                              \
        assert_int_equal(call, status);                               \
        if (!strstr(err.message, words)) fail_msg("%s", err.message); \
    } while (0)

/* All that has been noted since the last time, with spaces between. */
#define assert_seen(expected) assert_string_equal(take_seen(), expected)

/* A test that has an engine in memory, whose notices are noted. */
#define LIBRARY_TEST(name) cmocka_unit_test_setup_teardown(name, open_engine, close_engine)
int open_engine(void **state);
int close_engine(void **state);
/* Closes it, and opens another. */
void reopen(const oriel_setting *settings);

/* A new directory, which is removed with the engine. */
const char *temporary_directory(void);

void note(const char *format, ...) __attribute__((format(printf, 1, 2)));
const char *take_seen(void);

oriel_status note_record(void *context, const oriel_record *record);
oriel_status note_count(void *context, const oriel_record *record);
oriel_status note_row(void *context, const oriel_row *row);

/* Pushes the records of a text in one call. Each key and value has a block of its exact size. */
oriel_status push(const char *topic, const char *records);

/* Gives first and second, one after the other. With a context, that text stands between. */
void concatenate(void *context, oriel_bytes first, oriel_bytes second, oriel_output *out);

static inline oriel_value text_value(const char *text) {
    return (oriel_value){ORIEL_STRING, .bytes = oriel_text(text)};
}

static inline oriel_value integer_value(int64_t integer) {
    return (oriel_value){ORIEL_INTEGER, .integer = integer};
}
