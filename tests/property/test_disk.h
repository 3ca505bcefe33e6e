/* test_disk.h - A task's stores, with commits that last and a crash that loses all else. */
#pragma once

#include "io/database.h"

typedef struct test_disk {
    char directory[32];
    database *db; /* If NULL, the stores are in memory. */
    session *session;
    state_store *store, *notes;
    state_store *committed; /* In memory, a copy of `store` at the last commit. */
} test_disk;

/* It starts empty. A real one is a database in a new directory, which closing removes. */
test_disk test_disk_open(bool is_real);
void test_disk_close(test_disk *d);

void test_disk_commit(test_disk *d);
/* Goes back to the last commit. The stores may move. */
void test_disk_crash(test_disk *d);

typedef struct store_census {
    size_t record_count, total_bytes, largest_bytes;
} store_census;

store_census census_of(state_store *store, slice prefix);
