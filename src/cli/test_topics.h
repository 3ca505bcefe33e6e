/* test_topics.h - The "topics" of a test's input: their partitions, and their schemas.
 *
 * A schema with no stated id gets the lowest that is free when a statement first names its topic.
 * So ids count up in the script's order, among those of the schemas that it registers itself. */
#pragma once

#include "base/json.h"
#include "runtime/engine.h"

enum { TEST_PARTITIONS = 4 }; /* Of a topic that states none, as in ksql-test-runner. */

typedef struct listed_topic listed_topic;

typedef struct test_topics {
    const char *path; /* Of the file, for messages. */
    arena *arena;
    engine *engine; /* Its registry is a memory registry. */
    listed_topic *items;
    size_t count;
} test_topics;

/* `list` may be NULL. Declares the topics, and registers the schemas that state their ids. */
oriel_status test_topics_declare(test_topics *t, const json *list, oriel_error *err);
/* Registers the schemas that a statement is about to need. */
oriel_status test_topics_prepare(test_topics *t, const statement *s, oriel_error *err);
