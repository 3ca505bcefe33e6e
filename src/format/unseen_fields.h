/* unseen_fields.h - What is declared and is not at the top of a JSON file. For use inside this
 * folder. */
#pragma once

#include "format/line_layout.h"

/* Lists, in a layout that has its fields, the columns that the `first` record lacks, and warns of
 * the fields of STRUCTs that seem misspelt. `first` is NULL if that record is not JSON. */
oriel_status unseen_fields_find(line_layout *layout, const file_top *top, const json *first,
                                arena *a, oriel_error *err);
