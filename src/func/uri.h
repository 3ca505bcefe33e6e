/* uri.h - Takes a URI apart, accepting exactly what java.net.URI does. */
#pragma once

#include <stdint.h>

#include "base/slice.h"

/* The parts point into the text, still escaped. An absent one has NULL `data`. */
typedef struct uri {
    slice scheme, host, path, query, fragment;
    int32_t port; /* -1 if there is none. */
} uri;

/* Returns NULL, or else what is wrong with the text. */
const char *uri_parse(slice text, uri *out);
