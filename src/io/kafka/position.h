/* position.h - What a consumer group keeps for one partition. */
#pragma once

#include "io/kafka/kafka.h"

/* What a query tells those that read its result, with an offset that it commits. */
typedef struct progress_note {
    bool is_given;
    int64_t time_ms;
    int pace;
    uint64_t stamp; /* Differs from one commit to the next. */
} progress_note;

/* How far one partition has been read. */
typedef struct position {
    const char *topic;
    int partition;
    int64_t offset;     /* Or KAFKA_NO_OFFSET. */
    uint64_t tag;       /* Any number to keep with it; 0 if there is none. */
    progress_note note; /* Kept only with a tag. */
} position;

/* That of the partition, or KAFKA_NO_OFFSET if it is not among them. */
static inline int64_t offset_among(const position *positions, size_t count, const char *name,
                                   int partition) {
    for (size_t i = 0; i < count; i++)
        if (positions[i].partition == partition && strcmp(positions[i].topic, name) == 0)
            return positions[i].offset;
    return KAFKA_NO_OFFSET;
}
