/* journal_test.c - The embedded registry's file: its format, and every way to cut or damage it. */
#include "io/registry/journal.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/buffer.h"
#include "format/memory_registry.h"
#include "unit.h"

enum { HEADER_BYTES = 32, ENTRY_BYTES = 37 };

static char folder[] = "/tmp/oriel-journal-XXXXXX";
static oriel_error err;

/* Version 1 of subject s is "int", with id 1. Version 1 of t is the same, and is then deleted. */
static const char stored[] = "Oriel schema registry, format 1\n"
                             "\x00\x00\x00\x00\x00\x00\x00\x0d\x5e\x92\x75\xe4\x75\xf7\xfd\xf6"
                             "\x01\x01\x73\x01\x01\x00\x05\x22\x69\x6e\x74\x22\x00"
                             "\x16\x65\xf1\xd9\x2c\x62\x07\x29"
                             "\x00\x00\x00\x00\x00\x00\x00\x0d\x5e\x92\x75\xe4\x75\xf7\xfd\xf6"
                             "\x01\x01\x74\x01\x01\x00\x05\x22\x69\x6e\x74\x22\x00"
                             "\xfc\xd3\x59\x21\xc3\xae\x75\xd9"
                             "\x00\x00\x00\x00\x00\x00\x00\x04\x93\x47\xf2\x9a\xa4\x16\x00\x1e"
                             "\x02\x01\x74\x00"
                             "\x63\xfe\xdb\xa1\x49\x55\x12\x10";

static void write_file(slice bytes) {
    FILE *file = fopen("registry/journal", "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes.data, 1, bytes.size, file), bytes.size);
    assert_int_equal(fclose(file), 0);
}

static void assert_file_holds(slice expected) {
    char bytes[sizeof stored];
    FILE *file = fopen("registry/journal", "rb");
    assert_non_null(file);
    assert_int_equal(fread(bytes, 1, sizeof bytes, file), expected.size);
    assert_memory_equal(bytes, expected.data, expected.size);
    fclose(file);
}

typedef struct opened {
    schema_registry *registry;
    journal *journal;
} opened;

static oriel_status open_registry(opened *o) {
    assert_ok(memory_registry_new(&o->registry, &err));
    oriel_status status = journal_open(".", memory_registry_lock(o->registry), &o->journal, &err);
    memory_registry_unlock(o->registry);
    return status;
}

static void close_registry(opened *o) {
    memory_registry_free(o->registry);
    journal_close(o->journal);
}

static void test_the_format_is_fixed(UNUSED void **state) {
    opened o, rival;
    const schema_text proposed = {.text = slice_of(" \"int\" ")}, *added;
    assert_ok(open_registry(&o));
    assert_ok(o.registry->add(o.registry, "s", &proposed, &added, &err));
    assert_ok(o.registry->add(o.registry, "t", &proposed, &added, &err));
    assert_ok(o.registry->delete_subject(o.registry, "t", &err));
    assert_int_equal(open_registry(&rival), ORIEL_MISUSE);
    close_registry(&rival);
    close_registry(&o);
    assert_file_holds((slice){stored, sizeof stored - 1});
}

static void test_a_crash_loses_only_the_entry_that_it_cut(UNUSED void **state) {
    for (size_t size = 0; size < sizeof stored; size++) {
        size_t whole = size < HEADER_BYTES ? 0 : (size - HEADER_BYTES) / ENTRY_BYTES;
        bool is_complete = size == sizeof stored - 1;
        write_file((slice){stored, size});
        opened o;
        assert_ok(open_registry(&o));
        assert_int_equal(memory_registry_has(o.registry, "s", 1), whole >= 1);
        assert_int_equal(memory_registry_has(o.registry, "t", 1), whole >= 2 && !is_complete);
        close_registry(&o);
        assert_file_holds((slice){stored, is_complete ? size : HEADER_BYTES + whole * ENTRY_BYTES});
    }
}

static void test_any_changed_byte_is_refused(UNUSED void **state) {
    for (size_t at = 0; at < sizeof stored - 1; at++) {
        char damaged[sizeof stored];
        memcpy(damaged, stored, sizeof stored);
        damaged[at] ^= 2;
        write_file((slice){damaged, sizeof stored - 1});
        opened o;
        assert_int_equal(open_registry(&o), ORIEL_BAD_DATA);
        if (at == HEADER_BYTES - 2) assert_non_null(strstr(err.message, "newer format"));
        close_registry(&o);
        assert_file_holds((slice){damaged, sizeof stored - 1});
    }
}

static int enter_folder(UNUSED void **state) {
    return mkdtemp(folder) ? chdir(folder) : -1;
}

static int remove_folder(UNUSED void **state) {
    return unlink("registry/journal") | rmdir("registry") | rmdir(folder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_the_format_is_fixed),
        cmocka_unit_test(test_a_crash_loses_only_the_entry_that_it_cut),
        cmocka_unit_test(test_any_changed_byte_is_refused),
    };
    return cmocka_run_group_tests(tests, enter_folder, remove_folder);
}
