/* fuzz.c - Hands libFuzzer's inputs to one target. Run it from the root of the project.
 *
 *     fuzz --list                         prints the names of the targets
 *     fuzz --target=NAME --seeds=FOLDER   writes the seeds that the target makes
 *     fuzz --target=NAME ARGUMENT...      runs libFuzzer, which ignores what begins with -- */
#include "fuzz.h"

#include <stdio.h>
#include <stdlib.h>

static const fuzz_target *const targets[] = {
    &sql_target,        &json_target,      &csv_target,          &avro_schema_target,  &avro_target,
    &proto_text_target, &protobuf_target,  &json_schema_target,  &date_pattern_target, &tzif_target,
    &state_target,      &changelog_target, &server_store_target,
};

static const fuzz_target *chosen;
static const char *seed_folder;

void report_finding(const char *file, int line, const char *what) {
    fprintf(stderr, "%s:%d: finding: %s\n", file, line, what);
    abort();
}

slice take_part(slice *input, arena *a) {
    const char *end = memmem(input->data, input->size, PART_BREAK, strlen(PART_BREAK));
    size_t size = end ? (size_t)(end - input->data) : input->size;
    char *copy = arena_alloc(a, ROUND_UP(size, ARENA_ALIGNMENT));
    REQUIRE(copy);
    copy += ROUND_UP(size, ARENA_ALIGNMENT) - size;
    memcpy(copy, input->data, size);
    *input = slice_skip(*input, end ? size + strlen(PART_BREAK) : size);
    return (slice){copy, size};
}

uint8_t take_byte(slice *input) {
    if (input->size == 0) return 0;
    uint8_t byte = (uint8_t)input->data[0];
    *input = slice_skip(*input, 1);
    return byte;
}

slice read_whole_file(const char *path, arena *a) {
    FILE *file = fopen(path, "rb");
    REQUIRE(file);
    buffer all = buffer_in(a);
    char piece[BUFSIZ];
    while (!feof(file) && !ferror(file))
        buffer_append(&all, (slice){piece, fread(piece, 1, sizeof piece, file)});
    REQUIRE(!ferror(file) && !all.exhausted);
    fclose(file);
    return buffer_slice(&all);
}

void add_seed(slice input) {
    static unsigned count;
    arena a = {0};
    FILE *file = fopen(arena_printf(&a, "%s/%04u", seed_folder, count++), "wb");
    REQUIRE(file && fwrite(input.data, 1, input.size, file) == input.size);
    REQUIRE(fclose(file) == 0);
    arena_release(&a);
}

/* What follows `prefix` in the argument that has it, or NULL. */
static const char *find_option(char *const *arguments, const char *prefix) {
    for (; *arguments; arguments++)
        if (slice_starts_with(slice_of(*arguments), prefix)) return *arguments + strlen(prefix);
    return NULL;
}

static _Noreturn void list_targets(void) {
    for (size_t i = 0; i < LENGTH(targets); i++) puts(targets[i]->name);
    exit(EXIT_SUCCESS);
}

static _Noreturn void write_seeds(void) {
    arena a = {0};
    if (chosen->make_seeds) chosen->make_seeds(&a);
    arena_release(&a);
    exit(EXIT_SUCCESS);
}

static const fuzz_target *find_target(const char *name) {
    for (size_t i = 0; name && i < LENGTH(targets); i++)
        if (strcmp(targets[i]->name, name) == 0) return targets[i];
    fputs("Give --target=NAME, with a name that --list prints.\n", stderr);
    exit(EXIT_FAILURE);
}

int LLVMFuzzerInitialize(UNUSED int *count, char ***arguments) {
    if (find_option(*arguments, "--list")) list_targets();
    chosen = find_target(find_option(*arguments, "--target="));
    seed_folder = find_option(*arguments, "--seeds=");
    if (seed_folder) write_seeds();
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    arena a = {0};
    chosen->run((slice){(const char *)bytes, size}, &a);
    arena_release(&a);
    return 0;
}
