/* fuzz.h - What a fuzz target is, and what the targets share.
 *
 * A target may be given any bytes. It may refuse them, but must not crash, leak, hang or break a
 * property that it requires. An input that holds several things has PART_BREAK between them. */
#pragma once

#include "base/buffer.h"

typedef struct fuzz_target {
    const char *name;
    /* `a` is released afterwards. */
    void (*run)(slice input, arena *a);
    /* Optional: calls add_seed with inputs that are better made than kept under seeds/. */
    void (*make_seeds)(arena *a);
} fuzz_target;

extern const fuzz_target sql_target, json_target, csv_target, date_pattern_target, tzif_target;
extern const fuzz_target avro_schema_target, proto_text_target, json_schema_target;
extern const fuzz_target avro_target, protobuf_target, state_target, changelog_target;
extern const fuzz_target server_store_target;

void add_seed(slice input);

#define PART_BREAK "\n%%\n"

/* The next part, in memory that ends where it does. It is empty if there are no more. */
slice take_part(slice *input, arena *a);
/* The next byte, or 0. */
uint8_t take_byte(slice *input);

slice read_whole_file(const char *path, arena *a);

_Noreturn void report_finding(const char *file, int line, const char *what);

#define REQUIRE(truth) ((truth) ? (void)0 : report_finding(__FILE__, __LINE__, #truth))

/* These expect an oriel_error named `err` in scope. */
#define REQUIRE_OK(call) \
    ((call) == ORIEL_OK ? (void)0 : report_finding(__FILE__, __LINE__, err.message))
/* Whether the call succeeded. If not, it must have given the status `refusal`, and a message. */
#define ACCEPTS(call, refusal) \
    (err.message[0] = '\0', is_accepted(call, refusal, &err, __FILE__, __LINE__))

static inline bool is_accepted(oriel_status status, oriel_status refusal, const oriel_error *err,
                               const char *file, int line) {
    if (status == ORIEL_OK) return true;
    if (status != refusal || !err->message[0]) report_finding(file, line, err->message);
    return false;
}
