/* server_store.c - What a server stores beside its queries' state. The input is a command, a block
 * of the embedded log, and then changes to the schema registry. */
#include "fuzz.h"
#include "io/registry/schema_wire.h"
#include "server/local/log_block.h"
#include "server/service/command.h"

enum { BLOCK_END = 1000 };

static slice text_of_command(const command *c, arena *a) {
    buffer text = buffer_in(a);
    command_append(&text, c);
    return buffer_slice(&text);
}

static void check_command(slice text, arena *a) {
    oriel_error err;
    command first, again;
    if (!ACCEPTS(command_read(text, a, &first, &err), ORIEL_BAD_DATA)) return;
    REQUIRE_OK(command_read(text_of_command(&first, a), a, &again, &err));
    REQUIRE(strcmp(first.sql, again.sql) == 0 && first.partitions == again.partitions);
    REQUIRE(first.start_count == again.start_count && first.schemas.count == again.schemas.count);
}

static bool is_same_payload(slice a, slice b) {
    return a.data && b.data ? slice_equal(a, b) : a.data == b.data;
}

static void check_record_reads_back(const record *r, arena *a) {
    oriel_error err;
    log_draft draft = {0};
    log_entry entry;
    REQUIRE_OK(log_draft_add(&draft, r, 1, &err));
    log_cursor cursor =
        log_cursor_over(&(log_block){.end = 1, .records = buffer_slice(&draft.bytes)});
    REQUIRE(log_cursor_next(&cursor, &entry) && cursor.in.rest.size == 0);
    record again = log_entry_copy(&entry, a);
    REQUIRE(again.time_ms == r->time_ms && again.header_count == r->header_count);
    REQUIRE(is_same_payload(again.key, r->key) && is_same_payload(again.value, r->value));
    for (size_t i = 0; i < r->header_count; i++)
        REQUIRE(is_same_payload(again.headers[i].value, r->headers[i].value));
    log_draft_release(&draft);
}

static void check_block(slice bytes, arena *a) {
    oriel_error err;
    log_block block;
    if (!ACCEPTS(log_block_take(bytes, BLOCK_END, &block, &err), ORIEL_IO)) return;
    log_cursor cursor = log_cursor_over(&block);
    int64_t least_offset = block.first;
    for (log_entry entry; log_cursor_next(&cursor, &entry); least_offset = entry.offset + 1) {
        REQUIRE(entry.offset >= least_offset && entry.offset < BLOCK_END);
        record copy = log_entry_copy(&entry, a);
        check_record_reads_back(&copy, a);
    }
}

static void check_subject(const schema_store *store, const schema_subject *subject) {
    REQUIRE(schema_store_find_subject(store, subject->name) == subject);
    for (size_t i = 0; i < subject->version_count; i++) {
        const schema_text *text = &subject->versions[i].schema->text;
        REQUIRE(schema_store_find_id(store, text->id) == text);
        for (size_t n = 0; n < text->reference_count; n++) REQUIRE(text->references[n].target);
    }
}

static void check_registry(slice input, arena *a) {
    oriel_error err;
    schema_store store = {0};
    while (input.size > 0 && schema_store_replay(&store, take_part(&input, a), a, &err) == ORIEL_OK)
        for (size_t i = 0; i < store.subject_count; i++) check_subject(&store, store.subjects[i]);
    arena_release(&store.arena);
}

static void run(slice input, arena *a) {
    check_command(take_part(&input, a), a);
    check_block(take_part(&input, a), a);
    check_registry(input, a);
}

static void append_command(buffer *out, const schema_text *pinned) {
    named_text property = {"auto.offset.reset", "earliest"}, variable = {"NAME", "b"};
    command_append(out, &(command){.sql = "CREATE STREAM ${name} AS SELECT * FROM a;",
                                   .properties = {&property, 1},
                                   .variables = {&variable, 1},
                                   .starts = &(position){.topic = "a", .offset = 17},
                                   .start_count = 1,
                                   .partitions = 2,
                                   .schemas = {&(schema_pin){PINNED_ADD, "b-value", pinned}, 1}});
}

static void append_block(buffer *out) {
    oriel_error err;
    record_header header = {slice_of("trace"), slice_of("1")};
    record records[] = {{.key = slice_of("k"), .headers = &header, .header_count = 1},
                        {.value = slice_of("{}"), .time_ms = 1000}};
    log_draft draft = {0};
    REQUIRE_OK(log_draft_add(&draft, records, LENGTH(records), &err));
    buffer_append_text(out, PART_BREAK);
    log_block_put(out, &(log_block){.end = 5, .records = buffer_slice(&draft.bytes)});
    log_draft_release(&draft);
}

static void make_seeds(arena *a) {
    schema_text inner = {.id = 1, .text = slice_of("\"int\"")};
    schema_reference reference = {.name = "a", .subject = "a", .version = 1, .target = &inner};
    schema_text outer = {
        .id = 2, .text = slice_of("\"a\""), .references = &reference, .reference_count = 1};
    const store_change changes[] = {
        {.kind = STORE_ADD, .subject = "a", .version = 1, .schema = inner},
        {.kind = STORE_ADD, .subject = "b", .version = 1, .schema = outer},
        {.kind = STORE_SET_LEVEL, .subject = "b", .level = LEVEL_FULL},
        {.kind = STORE_DELETE, .subject = "b", .version = 1},
        {.kind = STORE_ERASE, .subject = "b", .version = VERSION_ALL},
    };
    buffer seed = buffer_in(a);
    append_command(&seed, &outer);
    append_block(&seed);
    for (size_t i = 0; i < LENGTH(changes); i++) {
        buffer_append_text(&seed, PART_BREAK);
        wire_put_change(&seed, &changes[i]);
    }
    add_seed(buffer_slice(&seed));
}

const fuzz_target server_store_target = {"server_store", run, make_seeds};
