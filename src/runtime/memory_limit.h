/* memory_limit.h - Reads a memory limit, such as 256M. */
#pragma once

#include <stddef.h>

#include "base/error.h"

/* `name` is what the user calls it. Fails with ORIEL_MISUSE. */
oriel_status parse_memory_limit(const char *name, const char *text, size_t *out, oriel_error *err);
