/* loader.h - Writes the records of INSERT VALUES and of files to their topics, in no transaction.
 */
#pragma once

#include "runtime/kafka/cluster.h"

/* `files` may name none. Returns when all that was read has been delivered. */
oriel_status loader_run(cluster *c, const file_feed_options *files, oriel_error *err);
