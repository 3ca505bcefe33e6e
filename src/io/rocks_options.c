/* rocks_options.c - How RocksDB is tuned, and how a memory limit is shared out.
 *
 *     1/2  tasks' state
 *     1/4  the block cache, which holds the filters and indexes too
 *     1/8  two memtables
 *     1/8  batches, compactions and what the allocator wastes */
#include <stdio.h>

#include "io/rocks.h"

enum {
    MEGABYTE = 1 << 20,
    MIN_MEMTABLE_BYTES = MEGABYTE,
    MAX_MEMTABLE_BYTES = 64 * MEGABYTE,
    MIN_CACHE_BYTES = 4 * MEGABYTE,
    UNLIMITED_CACHE_BYTES = 8 * MEGABYTE, /* With no limit, state is read once, at the start. */
    SERVER_MEMTABLE_BYTES = 8 * MEGABYTE,
    REMOVAL_WINDOW_KEYS = 16384,
    MIN_BATCH_BYTES = 64 << 10,
    MAX_BATCH_BYTES = 2 * MEGABYTE,
};

/* Recovery stops at the first bad record of the log, as it must after a loss of power. The
 * directory's mark says whether that lost a commit. */
static const char fixed_options[] = "wal_recovery_mode=kPointInTimeRecovery;"
                                    "avoid_flush_during_shutdown=true;"
                                    "allow_fallocate=false;"
                                    "max_file_opening_threads=1;"
                                    "max_open_files=512;"
                                    "db_host_id=;"
                                    "info_log_level=HEADER_LEVEL;"
                                    "keep_log_file_num=1;"
                                    "stats_dump_period_sec=0;"
                                    "stats_persist_period_sec=0;"
                                    "compression=kLZ4Compression;"
                                    "level_compaction_dynamic_level_bytes=true;"
                                    "max_write_buffer_number=2;";

/* Most reads are for keys that are not there, so everything has a filter. Filters and indexes are
 * cut into blocks, so that the cache can hold any part of them. */
static const char table_options[] = "format_version=5;"
                                    "filter_policy=bloomfilter:10:false;"
                                    "optimize_filters_for_memory=true;"
                                    "index_type=kTwoLevelIndexSearch;"
                                    "partition_filters=true;"
                                    "cache_index_and_filter_blocks=true;"
                                    "pin_top_level_index_and_filter=true;";

static const char memtable_filter_options[] = "memtable_whole_key_filtering=true;"
                                              "memtable_prefix_bloom_size_ratio=0.05;";

static const char state_options[] = "track_and_verify_wals_in_manifest=true;";

/* Files are small, since those that lie wholly in a dropped range go at once. RocksDB's logs are
 * not tracked: before 7.10, one that is synced apart from a write may later be taken for missing.
 */
static const char log_options[] = "target_file_size_base=8388608;";

static size_t clamp(size_t size, size_t least, size_t most) {
    return MIN(MAX(size, least), most);
}

size_t database_memory_for_tasks(const database *db) {
    return (db->memory_limit + 1) / 2;
}

size_t rocks_batch_limit_bytes(size_t memory_limit) {
    return memory_limit ? clamp(memory_limit / 128, MIN_BATCH_BYTES, MAX_BATCH_BYTES) : SIZE_MAX;
}

oriel_status rocks_options_new(const database *db, rocksdb_options_t **out, oriel_error *err) {
    size_t memory_limit = db->memory_limit;
    size_t memtable_bytes = MAX_MEMTABLE_BYTES, cache_bytes = UNLIMITED_CACHE_BYTES;
    bool holds_log = db->directory.kind == DIRECTORY_OF_LOG;
    if (db->is_in_server) {
        memtable_bytes = SERVER_MEMTABLE_BYTES;
        cache_bytes = MIN_CACHE_BYTES;
    } else if (memory_limit) {
        memtable_bytes = clamp(memory_limit / 16, MIN_MEMTABLE_BYTES, MAX_MEMTABLE_BYTES);
        cache_bytes = MAX(memory_limit / 4, MIN_CACHE_BYTES);
    }
    char text[2048], *complaint = NULL;
    snprintf(text, sizeof text,
             "%s%s%swrite_buffer_size=%zu;max_bytes_for_level_base=%zu;"
             "block_based_table_factory={%sblock_cache=%zu}",
             fixed_options, holds_log ? log_options : state_options,
             memory_limit ? memtable_filter_options : "", memtable_bytes, 4 * memtable_bytes,
             table_options, cache_bytes);
    *out = rocksdb_options_create();
    rocksdb_get_options_from_string(*out, text, *out, &complaint);
    if (holds_log) /* What compacting a topic removes would otherwise slow its readers for long. */
        rocksdb_options_add_compact_on_deletion_collector_factory(*out, REMOVAL_WINDOW_KEYS,
                                                                  REMOVAL_WINDOW_KEYS / 2);
    if (!complaint) return ORIEL_OK;
    error_set(err, NO_POS, "this build of RocksDB cannot be used: %s", complaint);
    rocksdb_free(complaint);
    rocksdb_options_destroy(*out);
    *out = NULL;
    return ORIEL_FAILED;
}
