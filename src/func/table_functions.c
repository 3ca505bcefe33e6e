/* table_functions.c - Functions that turn one row into many. Each gives its rows as an array. */
#include "func/families.h"

#include "func/container.h"

enum { CUBE_MAX_ITEMS = 20 };

static value explode(UNUSED fn_call *call, const value *args) {
    return args[0];
}

/* Each item that is not NULL has a bit in `subset`, and the last has the lowest. */
static void fill_subset(value array, size_t subset, value *out) {
    for (size_t i = array.size; i-- > 0;) {
        out[i] = subset & 1 ? array.items[i] : VALUE_NULL;
        if (!value_is_null(array.items[i])) subset >>= 1;
    }
}

static value cube_explode(fn_call *call, const value *args) {
    value array = args[0];
    if (array.size > CUBE_MAX_ITEMS)
        return value_errorf(call->scratch, "the array has more than %d items", CUBE_MAX_ITEMS);
    size_t row_count = 1;
    for (size_t i = 0; i < array.size; i++)
        if (!value_is_null(array.items[i])) row_count *= 2;

    value *cells;
    value all = container_new(call->scratch, TYPE_ARRAY, row_count * array.size, &cells);
    if (!cells) return all;
    value *rows;
    value result = container_new(call->scratch, TYPE_ARRAY, row_count, &rows);
    for (size_t row = 0; rows && row < row_count; row++, cells += array.size) {
        fill_subset(array, row, cells);
        rows[row] = value_nested(TYPE_ARRAY, cells, array.size);
    }
    return result;
}

const fn_def table_functions[] = {
    {"EXPLODE(array ARRAY<T>) -> T", "A row for each item; none for a NULL or empty array.",
     .body = explode, .flags = FN_TABLE},
    {"CUBE_EXPLODE(array ARRAY<T>) -> ARRAY<T>",
     "A row for each way of making some of the items NULL, from all of them to none. The array "
     "may have 20 items, of which 17 may be other than NULL.",
     .body = cube_explode, .flags = FN_TABLE},
    {0},
};
