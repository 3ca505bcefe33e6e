/* position_list.c - An offset's metadata is "oriel:TAG", or with a note
 * "oriel:TAG:TIME:PACE:STAMP". The numbers are 64 bits, in hexadecimal. */
#include "io/kafka/position_list.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { METADATA_BYTES = 80, FIELD_COUNT = 4, HEXADECIMAL = 16 };

#define METADATA_PREFIX "oriel"

static void write_metadata(const position *p, rd_kafka_topic_partition_t *entry) {
    char *text = p->tag ? rd_kafka_mem_malloc(NULL, METADATA_BYTES) : NULL;
    if (!text) return;
    size_t size = (size_t)snprintf(text, METADATA_BYTES, METADATA_PREFIX ":%" PRIx64, p->tag);
    if (p->note.is_given)
        size += (size_t)snprintf(text + size, METADATA_BYTES - size, ":%" PRIx64 ":%x:%" PRIx64,
                                 (uint64_t)p->note.time_ms, (unsigned)p->note.pace, p->note.stamp);
    entry->metadata = text;
    entry->metadata_size = size;
}

static void read_metadata(const rd_kafka_topic_partition_t *entry, position *p) {
    slice given = {entry->metadata, entry->metadata_size};
    char text[METADATA_BYTES] = "";
    if (slice_starts_with(given, METADATA_PREFIX) && given.size < METADATA_BYTES)
        snprintf(text, sizeof text, "%.*s", SLICE_ARGS(slice_skip(given, strlen(METADATA_PREFIX))));
    uint64_t fields[FIELD_COUNT] = {0};
    size_t count = 0;
    for (char *rest = text; count < FIELD_COUNT && *rest == ':';)
        fields[count++] = strtoull(rest + 1, &rest, HEXADECIMAL);
    p->tag = fields[0];
    p->note = (progress_note){count == FIELD_COUNT, (int64_t)fields[1], (int)fields[2], fields[3]};
}

rd_kafka_topic_partition_list_t *position_list_asking(const position *positions, size_t count) {
    rd_kafka_topic_partition_list_t *list = rd_kafka_topic_partition_list_new((int)count);
    for (size_t i = 0; i < count; i++)
        rd_kafka_topic_partition_list_add(list, positions[i].topic, positions[i].partition);
    return list;
}

rd_kafka_topic_partition_list_t *position_list_of(const position *positions, size_t count) {
    rd_kafka_topic_partition_list_t *list = position_list_asking(positions, count);
    for (size_t i = 0; i < count; i++) {
        list->elems[i].offset = positions[i].offset;
        write_metadata(&positions[i], &list->elems[i]);
    }
    return list;
}

rd_kafka_resp_err_t position_list_error(const rd_kafka_topic_partition_list_t *list) {
    for (int i = 0; list && i < list->cnt; i++)
        if (list->elems[i].err) return list->elems[i].err;
    return RD_KAFKA_RESP_ERR_NO_ERROR;
}

rd_kafka_resp_err_t position_list_read(const rd_kafka_topic_partition_list_t *list,
                                       position *positions, size_t count) {
    rd_kafka_resp_err_t code = position_list_error(list);
    for (position *p = positions; !code && p < positions + count; p++) {
        const rd_kafka_topic_partition_t *entry =
            rd_kafka_topic_partition_list_find(list, p->topic, p->partition);
        if (!entry) return RD_KAFKA_RESP_ERR__PARTIAL;
        p->offset = MAX(entry->offset, KAFKA_NO_OFFSET);
        read_metadata(entry, p);
    }
    return code;
}
