/* internal_name.h - The names of the groups and topics that Oriel makes for itself. */
#pragma once

#include "plan/catalog.h"

/* Such as _oriel-default_-TOTALS. */
void append_internal_name(buffer *out, const settings *s, slice name);
