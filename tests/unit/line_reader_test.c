/* line_reader_test.c - Files, archives, pipes and rotating logs, read back line for line. The
 * archives come from output_file, so it is tested here as well. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "unit.h"

#include "format/record.h"
#include "io/line_reader.h"
#include "io/output_file.h"

enum { BLOCK_BYTES = 4096 };

static const char *const names[] = {"log", "log.gz", "log.zst"};
static const char *const *const archives = names + 1;
enum { ARCHIVE_COUNT = LENGTH(names) - 1 };

static int enter_directory(void **state) {
    char path[] = "/tmp/oriel-test-XXXXXX";
    if (!mkdtemp(path) || chdir(path) != 0) return -1;
    *state = strdup(path);
    return 0;
}

static int leave_directory(void **state) {
    for (size_t i = 0; i < LENGTH(names); i++) unlink(names[i]);
    unlink("other");
    int result = chdir("/") | rmdir(*state);
    free(*state);
    return result;
}

static void put(const char *path, int flags, slice bytes) {
    int fd = open(path, O_WRONLY | O_CREAT | flags, 0600);
    assert_int_equal(write(fd, bytes.data, bytes.size), bytes.size);
    close(fd);
}

static void append_to(const char *path, const char *text) {
    put(path, O_APPEND, slice_of(text));
}

static void store(const char *path, slice text) {
    oriel_error err;
    output_file *file;
    assert_ok(output_file_open(path, (output_extent){0}, &file, &err));
    for (size_t size; text.size; text = slice_skip(text, size)) {
        size = MIN(text.size, 50000);
        buffer_append(output_file_buffer(file), (slice){text.data, size});
        assert_ok(output_file_spill(file, &err));
    }
    assert_ok(output_file_close(file, &err));
}

static buffer stored_bytes(const char *path) {
    struct stat status;
    assert_int_equal(stat(path, &status), 0);
    buffer bytes = {0};
    char *room = buffer_reserve(&bytes, (size_t)status.st_size);
    int fd = open(path, O_RDONLY);
    bytes.size = (size_t)read(fd, room, (size_t)status.st_size);
    close(fd);
    return bytes;
}

static buffer random_lines(uint64_t seed, size_t size) {
    buffer text = {0};
    while (text.size < size) {
        int64_t length = random_below(&seed, random_below(&seed, 50) ? 40 : 9000);
        while (length--) buffer_append_char(&text, (char)('a' + random_below(&seed, 26)));
        buffer_append_char(&text, '\n');
    }
    return text;
}

static line_reader *open_reader(const char *path, bool follow) {
    oriel_error err;
    line_reader *reader;
    assert_ok(line_reader_open(path, follow, &reader, &err));
    return reader;
}

/* Reads until there is nothing for now, and spells out in `story` whatever is not a line. */
static oriel_status read_story(line_reader *reader, size_t size, buffer *story, oriel_error *err) {
    static const char zeros[PAYLOAD_PADDING];
    static const char *const marks[] = {[READ_LINES] = "",
                                        [READ_TOO_LONG] = "<long>",
                                        [READ_NOT_YET] = "",
                                        [READ_ROTATED] = "<rotated>",
                                        [READ_END] = "<end>"};
    buffer block = {0};
    read_outcome outcome;
    oriel_status status;
    while ((status = line_reader_next(reader, size, &block, &outcome, err)) == ORIEL_OK) {
        assert_int_equal(slice_ends_with(buffer_slice(&block), "\n"), outcome == READ_LINES);
        assert_memory_equal(block.data + block.size, zeros, sizeof zeros);
        buffer_append(story, buffer_slice(&block));
        buffer_append_text(story, marks[outcome]);
        if (outcome == READ_NOT_YET || outcome == READ_END) break;
    }
    buffer_release(&block);
    return status;
}

static void expect_in_blocks(line_reader *reader, size_t size, const char *expected) {
    oriel_error err;
    buffer story = {0};
    assert_ok(read_story(reader, size, &story, &err));
    assert_slice_equal(buffer_slice(&story), expected);
    buffer_release(&story);
}

static void expect(line_reader *reader, const char *expected) {
    expect_in_blocks(reader, BLOCK_BYTES, expected);
}

static void expect_file(const char *path, size_t size, const char *expected) {
    line_reader *reader = open_reader(path, false);
    expect_in_blocks(reader, size, expected);
    expect(reader, "<end>");
    line_reader_close(reader);
}

static void every_block_size_gives_the_same_lines(UNUSED void **state) {
    static const size_t sizes[] = {1, 7, 100, BLOCK_BYTES, 1 << 17, 1 << 20};
    buffer text = random_lines(1, 300000);
    for (size_t i = 0; i < LENGTH(names); i++) store(names[i], buffer_slice(&text));
    buffer_append_text(&text, "<end>");
    for (size_t i = 0; i < LENGTH(names); i++)
        for (size_t j = 0; j < LENGTH(sizes); j++)
            expect_file(names[i], sizes[j], buffer_text(&text));
    buffer_release(&text);
}

static void edges_of_a_file(UNUSED void **state) {
    static const char *const cases[][2] = {
        {"", "<end>"},
        {"\n", "\n<end>"},
        {"(", "(\n<end>"}, /* Might have been the start of an archive. */
        {"a\r\nlast", "a\r\nlast\n<end>"},
        {"\xEF\xBB\xBFx\n\xEF\xBB\xBFy", "x\n\xEF\xBB\xBFy\n<end>"},
    };
    for (size_t i = 0; i < LENGTH(names); i++) {
        for (size_t j = 0; j < LENGTH(cases); j++) {
            store(names[i], slice_of(cases[j][0]));
            expect_file(names[i], 1, cases[j][1]);
            expect_file(names[i], BLOCK_BYTES, cases[j][1]);
        }
    }
}

static void archives_in_a_row_read_as_one(UNUSED void **state) {
    for (size_t i = 0; i < ARCHIVE_COUNT; i++) {
        store(archives[i], slice_of("a\nb"));
        buffer member = stored_bytes(archives[i]);
        put("other", O_TRUNC, buffer_slice(&member));
        put("other", O_APPEND, buffer_slice(&member));
        for (size_t size = 1; size < 9; size++) expect_file("other", size, "a\nba\nb\n<end>");
        buffer_release(&member);
    }
}

static void expect_fault(slice archive, const buffer *text, size_t good_bytes, const char *cause) {
    put("other", O_TRUNC, archive);
    line_reader *reader = open_reader("other", false);
    oriel_error err;
    buffer story = {0};
    assert_int_equal(read_story(reader, 1 << 20, &story, &err), ORIEL_BAD_DATA);
    assert_non_null(strstr(err.message, cause));
    assert_in_range(story.size, good_bytes, text->size);
    assert_memory_equal(story.data, text->data, story.size);
    buffer_release(&story);
    line_reader_close(reader);
}

static void a_bad_archive_fails_after_its_good_lines(UNUSED void **state) {
    buffer text = random_lines(2, 600000);
    for (size_t i = 0; i < ARCHIVE_COUNT; i++) {
        store(archives[i], buffer_slice(&text));
        buffer archive = stored_bytes(archives[i]);
        expect_fault((slice){archive.data, archive.size / 2}, &text, text.size / 4, "cut short");
        expect_fault((slice){archive.data, archive.size - 1}, &text, text.size, "cut short");
        archive.data[archive.size - 1] ^= 1;
        expect_fault(buffer_slice(&archive), &text, text.size, "damaged");
        buffer_release(&archive);
    }
    buffer_release(&text);
}

static void a_line_over_the_limit_is_passed_over(UNUSED void **state) {
    append_to("log", "a\n");
    assert_int_equal(truncate("log", 2 + LINE_MAX_BYTES + 1), 0);
    expect_file("log", 1 << 20, "a\n<long><end>");
    append_to("log", "\nb\nc\n");
    expect_file("log", 1 << 20, "a\n<long>b\nc\n<end>");
}

static void a_pipe_gives_what_is_there(UNUSED void **state) {
    assert_int_equal(mkfifo("log", 0600), 0);
    line_reader *reader = open_reader("log", false);
    assert_true(line_reader_describe(reader).is_live);
    expect(reader, "");
    int writer = open("log", O_WRONLY);
    append_to("log", "1\n");
    expect(reader, "1\n");
    append_to("log", "2\nthr");
    expect(reader, "2\n");
    append_to("log", "ee");
    close(writer);
    expect(reader, "three\n<end>");
    line_reader_close(reader);
}

static void a_flush_shows_through_compression(UNUSED void **state) {
    for (size_t i = 0; i < LENGTH(names); i++) {
        oriel_error err;
        output_file *file;
        assert_ok(output_file_open(names[i], (output_extent){0}, &file, &err));
        line_reader *reader = open_reader(names[i], true);
        for (int round = 0; round < 3; round++) {
            buffer_append_text(output_file_buffer(file), "tick\n");
            assert_ok(output_file_flush(file, &err));
            expect(reader, "tick\n");
        }
        assert_ok(output_file_close(file, &err));
        line_reader_close(reader);
    }
}

static void following_drains_a_renamed_file_first(UNUSED void **state) {
    append_to("log", "a\nb");
    line_reader *reader = open_reader("log", true);
    expect(reader, "a\n");
    assert_int_equal(rename("log", "other"), 0);
    expect(reader, "");
    append_to("log", "");
    expect(reader, "");
    append_to("other", "c\nunfinished");
    append_to("log", "\xEF\xBB\xBFnew\n");
    expect(reader, "bc\nunfinished\n<rotated>new\n");
    line_reader_close(reader);
}

static void following_notices_truncation(UNUSED void **state) {
    append_to("log", "one\n");
    line_reader *reader = open_reader("log", true);
    expect(reader, "one\n");
    put("log", O_TRUNC, slice_of("two\n"));
    expect(reader, "<rotated>two\n");
    put("log", O_TRUNC, slice_of("already longer\n"));
    expect(reader, "<rotated>already longer\n");
    put("log", O_TRUNC, slice_of(""));
    expect(reader, "<rotated>");
    assert_int_equal(truncate("log", 10000), 0);
    append_to("log", "after a hole\n");
    expect(reader, "after a hole\n");
    line_reader_close(reader);
}

static void failures_name_the_file_and_the_cause(UNUSED void **state) {
    oriel_error err;
    line_reader *reader;
    assert_int_equal(line_reader_open("absent", false, &reader, &err), ORIEL_IO);
    assert_string_equal(err.message, "cannot open absent: No such file or directory");
    assert_int_equal(line_reader_open(".", false, &reader, &err), ORIEL_IO);
    assert_string_equal(err.message, "cannot read .: Is a directory");

    output_file *file;
    assert_ok(output_file_open("/dev/full", (output_extent){0}, &file, &err));
    buffer_append_text(output_file_buffer(file), "row\n");
    assert_int_equal(output_file_close(file, &err), ORIEL_IO);
    assert_string_equal(err.message, "cannot write /dev/full: No space left on device");
}

#define IN_DIRECTORY(test) cmocka_unit_test_setup_teardown(test, enter_directory, leave_directory)

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_DIRECTORY(every_block_size_gives_the_same_lines),
        IN_DIRECTORY(edges_of_a_file),
        IN_DIRECTORY(archives_in_a_row_read_as_one),
        IN_DIRECTORY(a_bad_archive_fails_after_its_good_lines),
        IN_DIRECTORY(a_line_over_the_limit_is_passed_over),
        IN_DIRECTORY(a_pipe_gives_what_is_there),
        IN_DIRECTORY(a_flush_shows_through_compression),
        IN_DIRECTORY(following_drains_a_renamed_file_first),
        IN_DIRECTORY(following_notices_truncation),
        IN_DIRECTORY(failures_name_the_file_and_the_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
