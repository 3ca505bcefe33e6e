/* live_table.h - The rows of a push query on a terminal, drawn again as they change. */
#pragma once

#include "cli/shell/row_printer.h"
#include "cli/shell/screen.h"

typedef struct live_table live_table;

/* If any of the shape's columns are COLUMN_KEY, a row replaces the one with the same key. It
 * borrows the screen and the columns. Free it whatever the status. */
oriel_status live_table_new(screen *s, result_shape shape, live_table **out, oriel_error *err);
void live_table_free(live_table *t); /* Accepts NULL. */

/* `cells` is an array with an item for each column. */
oriel_status live_table_add(live_table *t, const json *cells, bool is_deleted, oriel_error *err);

/* Brings the screen up to date, with the lines of `status` under the table. */
oriel_status live_table_draw(live_table *t, const char *status, oriel_error *err);
/* Leaves a plain table on the screen. */
oriel_status live_table_finish(live_table *t, oriel_error *err);
