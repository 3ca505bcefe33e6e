/* json_writer.h - Values and rows as JSON text, for payloads and for files alike. */
#pragma once

#include "format/row_template.h"

/* Appends a value of any type, with no white space. A DOUBLE that is not finite is a string. */
void json_append_value(buffer *out, value v, const sql_type *type, time_notation times);

/* Adds a member to the template of an object. The first one opens the object. */
oriel_status json_template_add(row_template *t, arena *a, field member, size_t column,
                               oriel_error *err);
/* Appends a row's members and then `ending`, which closes the object. */
void json_template_write(const row_template *t, time_notation times, value *const *columns,
                         size_t row, slice ending, buffer *out);
