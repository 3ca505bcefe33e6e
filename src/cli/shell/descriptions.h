/* descriptions.h - The answers to DESCRIBE and EXPLAIN, as printable text. */
#pragma once

#include "cli/shell/shell.h"

typedef oriel_status describer(const turn *t, const json *subject, buffer *out, oriel_error *err);

describer describe_source, describe_query, describe_function, describe_connector;
/* As describe_source, but for a program a plain DESCRIBE is just the list of columns. */
describer describe_one_source;
