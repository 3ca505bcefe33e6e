/* headers.h - The headers of a request or of a reply, in an arena. A zeroed list is empty. */
#pragma once

#include "base/buffer.h"

typedef struct header {
    slice name; /* In lower case, and followed by NUL. */
    buffer text;
} header;

typedef struct header_list {
    header *items;
    size_t count;
} header_list;

/* By a name in any letter case, or NULL. */
header *header_find(const header_list *list, slice name);
/* With no text yet. NULL for lack of memory. */
header *header_add(header_list *list, arena *a, slice name);
