/* log_sample.h - Tells a log from CSV, which any lines of text could pass for. */
#pragma once

#include "runtime/file_sample.h"

typedef enum log_kind { LOG_NONE, LOG_OF_ACCESS, LOG_OF_OTHER } log_kind;

/* `reader` is the one that `sample` was just taken from. */
oriel_status log_kind_of(line_reader *reader, const char *path, const file_sample *sample,
                         log_kind *out, oriel_error *err);
