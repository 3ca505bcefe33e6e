/* functions.c - The functions in C that the scenarios share. */
#include "scenarios.h"

enum { MAX_RESULT_BYTES = 1 << 18 };

/* Valid until the next call. */
static oriel_bytes joined(oriel_bytes first, oriel_bytes second) {
    static char bytes[MAX_RESULT_BYTES];
    if (first.size + second.size > sizeof bytes) return first;
    if (first.size) memcpy(bytes, first.data, first.size);
    if (second.size) memcpy(bytes + first.size, second.data, second.size);
    return oriel_bytes_at(bytes, first.size + second.size);
}

void concatenate(void *context, oriel_bytes first, oriel_bytes second, oriel_output *out) {
    (void)context;
    oriel_return_bytes(out, joined(first, second));
}

static void keep_longer(void *context, oriel_bytes first, oriel_bytes second, oriel_output *out) {
    (void)context;
    if (second.size > first.size) oriel_return_bytes(out, second);
}

static void twice(void *context, const oriel_value *args, oriel_output *out) {
    (void)context;
    if (args[0].bytes.size == 0)
        oriel_fail(out, "it is empty");
    else
        oriel_return(out, (oriel_value){ORIEL_STRING, .bytes = joined(args->bytes, args->bytes)});
}

static void add_text(void *context, oriel_bytes all, const oriel_value *args, oriel_output *out) {
    concatenate(context, all, args[0].bytes, out);
}

static void add_longer(void *context, oriel_bytes all, const oriel_value *args, oriel_output *out) {
    keep_longer(context, all, args[0].bytes, out);
}

static void give_text(void *context, oriel_bytes all, oriel_output *out) {
    (void)context;
    oriel_return(out, (oriel_value){ORIEL_STRING, .bytes = all});
}

void define_functions(run *r) {
    CALL(r, oriel_define_function, "TWICE(text STRING) -> STRING", twice, NULL);
    CALL(r, oriel_define_aggregate, "JOINED(text STRING) -> STRING", oriel_text(">"), add_text,
         NULL, give_text, NULL);
    CALL(r, oriel_define_aggregate, "LONGEST(text STRING) -> STRING", oriel_text(""), add_longer,
         keep_longer, give_text, NULL);
}
