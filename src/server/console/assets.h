/* assets.h - The files of the folder `assets`, which cmake/embed_assets.cmake builds in. */
#pragma once

#include "base/slice.h"

typedef struct asset {
    const char *name, *media_type;
    slice bytes;
} asset;

extern const asset console_assets[]; /* The last has no name. */
