/* log_keys.h - The keys of the log's session: a letter, and up to two words. */
#pragma once

#include "base/bytes.h"
#include "base/slice.h"

enum {
    LOG_BLOCK = 'b',   /* The topic's id, and the block's end */
    LOG_COMMAND = 'c', /* Its number */
    LOG_HEAD = 'h',
    LOG_TOPIC = 't', /* Its id */
};

typedef struct log_key {
    char bytes[1 + 2 * sizeof(uint64_t)];
    size_t size;
} log_key;

static inline log_key log_key_of(char letter) {
    return (log_key){{letter}, 1};
}

static inline log_key log_key_with(log_key key, uint64_t word) {
    store_be64(key.bytes + key.size, word);
    key.size += sizeof word;
    return key;
}

static inline slice log_key_slice(const log_key *key) {
    return (slice){key->bytes, key->size};
}
