/* quoting.h - Names and strings, written so that SQL reads them back as they are. */
#pragma once

#include "base/buffer.h"

/* Whether a name, without backquotes, would be no name or another one. */
bool sql_name_needs_quotes(const char *name);
void sql_append_quoted(buffer *out, slice text, char quote);
/* In backquotes only if it needs them. */
void sql_append_name(buffer *out, const char *name);
