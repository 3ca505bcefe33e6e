/* database_test.c - Sessions against a model, through crashes, damage and a full disk. */
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <glob.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "unit.h"

#include "io/database.h"

enum { SMALL_LIMIT = 1 << 20, KEY_COUNT = 400, THREAD_COUNT = 4 };

static oriel_error err;

static int remove_entry(const char *path, UNUSED const struct stat *facts, UNUSED int kind,
                        UNUSED struct FTW *walk) {
    return remove(path);
}

static int remove_tree(const char *path) {
    return nftw(path, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}

static int enter_directory(void **state) {
    char path[] = "/tmp/oriel-test-XXXXXX";
    if (!mkdtemp(path) || chdir(path) != 0) return -1;
    *state = strdup(path);
    return 0;
}

static int leave_directory(void **state) {
    int result = chdir("/") | remove_tree(*state);
    free(*state);
    return result;
}

typedef struct opened {
    database *db;
    session *session;
    state_store *store;
} opened;

static opened open_data(size_t memory_limit) {
    opened o;
    assert_ok(database_open("data", memory_limit, &o.db, &err));
    assert_ok(session_open(o.db, "main", &o.session, &err));
    o.store = session_store(o.session);
    return o;
}

static void close_data(opened o) {
    session_close(o.session);
    database_close(o.db);
}

static void put(state_store *store, const char *key, const char *text) {
    assert_ok(store->put(store, slice_of(key), slice_of(text), &err));
}

static oriel_status list_entry(void *context, slice key, slice bytes, bool *stop,
                               UNUSED oriel_error *failure) {
    buffer_printf(context, "%.*s=%.*s ", SLICE_ARGS(key), SLICE_ARGS(bytes));
    *stop = slice_equal(bytes, slice_of("stop"));
    return ORIEL_OK;
}

static void assert_scan(state_store *store, const char *prefix, const char *from,
                        const char *expected) {
    buffer listing = {0};
    assert_ok(store->scan(store, slice_of(prefix), slice_of(from), list_entry, &listing, &err));
    assert_string_equal(buffer_text(&listing), expected);
    buffer_release(&listing);
}

static void assert_holds(state_store *store, const char *expected) {
    assert_scan(store, "", "", expected);
}

static void assert_refused(oriel_status expected, const char *words) {
    database *db;
    assert_int_equal(database_open("data", 0, &db, &err), expected);
    if (!strstr(err.message, words)) assert_string_equal(err.message, words);
}

static void scans_keep_to_their_prefix(UNUSED void **state) {
    opened o = open_data(0);
    const char *keys[] = {"a", "b", "b1", "b2", "b\xFF", "b\xFF\xFF", "c"};
    for (size_t i = 0; i < LENGTH(keys); i++) put(o.store, keys[i], "");
    assert_scan(o.store, "b", "b2", "b2= b\xFF= b\xFF\xFF= ");
    assert_scan(o.store, "b\xFF", "b\xFF", "b\xFF= b\xFF\xFF= ");
    put(o.store, "b1", "stop");
    assert_scan(o.store, "b", "b", "b= b1=stop ");
    close_data(o);
}

static void sessions_and_notes_are_apart(UNUSED void **state) {
    opened o = open_data(0);
    session *other;
    assert_ok(session_open(o.db, "main", &other, &err));
    assert_null(other);
    assert_ok(session_open(o.db, "main2", &other, &err));
    put(o.store, "k", "1");
    put(session_notes(o.session), "k", "2");
    put(session_store(other), "k", "3");
    assert_holds(o.store, "k=1 ");
    assert_holds(session_notes(o.session), "k=2 ");
    assert_ok(session_commit(o.session, false, &err));
    assert_ok(session_commit(other, false, &err));
    session_close(other);
    session_close(o.session);
    assert_ok(database_erase_sessions(o.db, "main2", &err));
    assert_ok(session_open(o.db, "main", &o.session, &err));
    assert_ok(session_open(o.db, "main2", &other, &err));
    assert_holds(session_store(o.session), "k=1 ");
    assert_holds(session_notes(o.session), "");
    assert_holds(session_store(other), "");
    session_close(other);
    close_data(o);
}

/* What each key holds, or 0. */
typedef struct model {
    int numbers[KEY_COUNT];
} model;

static slice key_text(char text[8], int key) {
    return (slice){text, (size_t)snprintf(text, 8, "%03d", key)};
}

static int number_at(state_store *store, int key) {
    char text[8];
    buffer bytes = {0};
    bool found;
    assert_ok(store->get(store, key_text(text, key), &bytes, &found, &err));
    int number = found ? (int)strtol(buffer_text(&bytes), NULL, 10) : 0;
    buffer_release(&bytes);
    return number;
}

/* Values are wide, so that batches fill and tables are written. */
static oriel_status put_number(state_store *store, int key, int number, oriel_error *failure) {
    char text[8], bytes[2000];
    snprintf(bytes, sizeof bytes, "%-1999d", number);
    return store->put(store, key_text(text, key), slice_of(bytes), failure);
}

static void change_at_random(opened o, model *m, uint64_t *seed) {
    char text[8];
    int key = (int)random_below(seed, KEY_COUNT), choice = (int)random_below(seed, 100);
    if (choice < 70) {
        m->numbers[key] = 1 + (int)random_below(seed, 1000);
        assert_ok(put_number(o.store, key, m->numbers[key], &err));
    } else if (choice < 95) {
        m->numbers[key] = 0;
        assert_ok(o.store->remove(o.store, key_text(text, key), &err));
    } else if (choice < 97) {
        memset(&m->numbers[key - key % 10], 0, 10 * sizeof(int));
        assert_ok(session_erase(o.session, (slice){key_text(text, key).data, 2}, &err));
    } else {
        assert_int_equal(number_at(o.store, key), m->numbers[key]);
    }
}

static void only_commits_survive(UNUSED void **state) {
    uint64_t seed = 1;
    model committed = {0};
    for (int life = 0; life < 12; life++) {
        opened o = open_data(life % 3 ? SMALL_LIMIT : 0);
        for (int key = 0; key < KEY_COUNT; key++)
            assert_int_equal(number_at(o.store, key), committed.numbers[key]);
        model current = committed;
        for (int step = 0; step < 2000; step++) {
            change_at_random(o, &current, &seed);
            if (random_below(&seed, 500)) continue;
            assert_ok(session_commit(o.session, step % 2, &err));
            committed = current;
        }
        close_data(o);
    }
}

static void a_long_transaction_commits(UNUSED void **state) {
    opened o = open_data(0);
    for (int number = 1; number <= 3000; number++) {
        assert_ok(put_number(o.store, 0, number, &err));
        assert_int_equal(number_at(o.store, 0), number);
    }
    assert_ok(session_commit(o.session, true, &err));
    close_data(o);
    o = open_data(0);
    assert_int_equal(number_at(o.store, 0), 3000);
    close_data(o);
}

/* A transaction gives every key the next number, and is too large for one batch. */
static oriel_status count_up(session *s, int number, oriel_error *failure) {
    for (int key = 0; key < KEY_COUNT; key++)
        TRY(put_number(session_store(s), key, number, failure));
    return session_commit(s, true, failure);
}

static int assert_uniform(state_store *store) {
    int number = number_at(store, 0);
    for (int key = 1; key < KEY_COUNT; key++) assert_int_equal(number_at(store, key), number);
    return number;
}

/* The child process: writes a byte for each commit, until it is killed. */
static int count_up_for_ever(void) {
    opened o = open_data(SMALL_LIMIT);
    for (int number = number_at(o.store, 0) + 1; count_up(o.session, number, &err) == ORIEL_OK;)
        if (write(STDOUT_FILENO, &number, sizeof number) < 0 || number++ == INT32_MAX) break;
    return 1;
}

/* Returns the last number that the child said it had committed. RocksDB's threads do not survive a
 * fork, so the child is this program run anew. */
static int kill_while_counting(useconds_t delay) {
    int ends[2], number = 0, status;
    assert_int_equal(pipe2(ends, O_CLOEXEC), 0);
    pid_t child = fork();
    if (child == 0) {
        dup2(ends[1], STDOUT_FILENO);
        execl("/proc/self/exe", "database_test", "count", NULL);
        _exit(errno);
    }
    close(ends[1]);
    if (read(ends[0], &number, sizeof number) != sizeof number) {
        assert_int_equal(waitpid(child, &status, 0), child);
        assert_int_equal(WEXITSTATUS(status), ENOEXEC);
        skip(); /* Under an emulator, the system cannot run this program by itself. */
    }
    assert_refused(ORIEL_MISUSE, "in use by another process");
    usleep(delay);
    kill(child, SIGKILL);
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFSIGNALED(status));
    while (read(ends[0], &number, sizeof number) > 0) continue;
    close(ends[0]);
    return number;
}

static void a_kill_leaves_a_whole_commit(UNUSED void **state) {
    uint64_t seed = 2;
    for (int life = 0; life < 10; life++) {
        int reported = kill_while_counting((useconds_t)random_below(&seed, 50000));
        opened o = open_data(SMALL_LIMIT);
        assert_in_range(assert_uniform(o.store), reported, reported + 1);
        close_data(o);
    }
}

static void *count_to_ten(void *s) {
    oriel_error failure;
    for (int number = 1; number <= 10; number++)
        if (count_up(s, number, &failure) != ORIEL_OK) break;
    return NULL;
}

static void threads_work_at_once(UNUSED void **state) {
    static const char *const names[THREAD_COUNT] = {"a", "b", "c", "d"};
    opened o = open_data(SMALL_LIMIT);
    session *sessions[THREAD_COUNT];
    pthread_t threads[THREAD_COUNT];
    for (size_t i = 0; i < THREAD_COUNT; i++) {
        assert_ok(session_open(o.db, names[i], &sessions[i], &err));
        assert_int_equal(pthread_create(&threads[i], NULL, count_to_ten, sessions[i]), 0);
    }
    for (size_t i = 0; i < THREAD_COUNT; i++) {
        pthread_join(threads[i], NULL);
        session_close(sessions[i]);
    }
    close_data(o);
    o = open_data(0);
    for (size_t i = 0; i < THREAD_COUNT; i++) {
        assert_ok(session_open(o.db, names[i], &sessions[i], &err));
        assert_int_equal(assert_uniform(session_store(sessions[i])), 10);
        session_close(sessions[i]);
    }
    close_data(o);
}

/* Leaves one commit in a table, and a later one in the log. */
static void make_data(void) {
    remove_tree("data");
    for (int life = 0; life < 2; life++) {
        opened o = open_data(0);
        put(o.store, life ? "b" : "a", "1");
        assert_ok(session_commit(o.session, true, &err));
        close_data(o);
    }
}

static const char *only_file(const char *pattern) {
    static char path[256];
    glob_t found;
    assert_int_equal(glob(pattern, 0, NULL, &found), 0);
    assert_int_equal(found.gl_pathc, 1);
    snprintf(path, sizeof path, "%s", found.gl_pathv[0]);
    globfree(&found);
    return path;
}

static void write_file(const char *path, int flags, off_t offset, const char *text) {
    int fd = open(path, O_WRONLY | O_CREAT | flags, 0600);
    assert_int_equal(pwrite(fd, text, strlen(text), offset), strlen(text));
    close(fd);
}

static void assert_intact(void) {
    opened o = open_data(0);
    assert_holds(o.store, "a=1 b=1 ");
    close_data(o);
}

static const char *const vital_files[] = {"data/FORMAT",           "data/LAST_COMMIT",
                                          "data/state/CURRENT",    "data/state/*.log",
                                          "data/state/MANIFEST-*", "data/state/*.sst"};

static void a_missing_file_is_noticed_and_can_be_put_back(UNUSED void **state) {
    for (size_t i = 0; i <= LENGTH(vital_files); i++) {
        make_data();
        const char *path = i < LENGTH(vital_files) ? only_file(vital_files[i]) : "data/state";
        assert_int_equal(rename(path, "aside"), 0);
        assert_refused(ORIEL_BAD_DATA, "is damaged");
        assert_int_equal(rename("aside", path), 0);
        assert_intact();
    }
}

static void a_changed_or_shortened_file_is_noticed(UNUSED void **state) {
    for (size_t i = 0; i < 2 * LENGTH(vital_files); i++) {
        make_data();
        const char *path = only_file(vital_files[i / 2]);
        struct stat facts;
        assert_int_equal(stat(path, &facts), 0);
        if (i % 2)
            assert_int_equal(truncate(path, facts.st_size - 3), 0);
        else
            write_file(path, 0, facts.st_size - 3, "???");
        assert_refused(ORIEL_BAD_DATA, "is damaged");
    }
}

static void a_torn_end_of_the_log_is_normal(UNUSED void **state) {
    make_data();
    write_file(only_file("data/state/*.log"), O_APPEND, 0, "half of a record");
    assert_intact();
}

static void other_directories_are_left_alone(UNUSED void **state) {
    assert_int_equal(mkdir("data", 0700), 0);
    write_file("data/letter", 0, 0, "Dear Sir");
    assert_refused(ORIEL_MISUSE, "not a data directory of Oriel's");
    assert_string_equal(only_file("data/*"), "data/letter");
    make_data();
    write_file("data/FORMAT", O_TRUNC, 0, "Oriel data directory, format 2\n");
    assert_refused(ORIEL_BAD_DATA, "has format 2, which is newer");
}

static void a_creation_cut_short_is_done_again(UNUSED void **state) {
    assert_int_equal(mkdir("data", 0700) | mkdir("data/state", 0700), 0);
    write_file("data/FORMAT.new", 0, 0, "");
    write_file("data/state/CURRENT", 0, 0, "MANI");
    close_data(open_data(0));
    close_data(open_data(0));
}

static void a_full_disk_loses_nothing(UNUSED void **state) {
    make_data();
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    opened o = open_data(SMALL_LIMIT);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){300000, usual.rlim_max});
    oriel_status status = count_up(o.session, 1, &err);
    close_data(o);
    setrlimit(RLIMIT_FSIZE, &usual);
    assert_int_equal(status, ORIEL_IO);
    assert_string_equal(err.message, "cannot write to the data directory data: File too large");
    assert_intact();
}

static void a_temporary_directory_is_removed(void **state) {
    setenv("TMPDIR", *state, true);
    opened o;
    assert_ok(database_open(NULL, SMALL_LIMIT, &o.db, &err));
    assert_ok(session_open(o.db, "main", &o.session, &err));
    assert_ok(count_up(o.session, 7, &err));
    assert_int_equal(assert_uniform(session_store(o.session)), 7);
    const char *path = only_file("oriel-*");
    close_data(o);
    assert_int_equal(access(path, F_OK), -1);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, enter_directory, leave_directory)

int main(int argc, UNUSED char **argv) {
    if (argc > 1) return count_up_for_ever();
    const struct CMUnitTest tests[] = {
        TEST(scans_keep_to_their_prefix),
        TEST(sessions_and_notes_are_apart),
        TEST(only_commits_survive),
        TEST(a_long_transaction_commits),
        TEST(a_kill_leaves_a_whole_commit),
        TEST(threads_work_at_once),
        TEST(a_missing_file_is_noticed_and_can_be_put_back),
        TEST(a_changed_or_shortened_file_is_noticed),
        TEST(a_torn_end_of_the_log_is_normal),
        TEST(other_directories_are_left_alone),
        TEST(a_creation_cut_short_is_done_again),
        TEST(a_full_disk_loses_nothing),
        TEST(a_temporary_directory_is_removed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
