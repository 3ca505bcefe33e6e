/* null_functions.c - Functions that pass on one of their arguments, or NULL. */
#include "func/families.h"

static value first_not_null(fn_call *call, const value *args) {
    for (size_t i = 0; i < call->binding->arg_count; i++)
        if (!value_is_null(args[i])) return args[i];
    return VALUE_NULL;
}

static value null_if_equal(UNUSED fn_call *call, const value *args) {
    return value_equal(args[0], args[1]) ? VALUE_NULL : args[0];
}

static value identity(UNUSED fn_call *call, const value *args) {
    return args[0];
}

const fn_def null_functions[] = {
    {"COALESCE(first T, others T...) -> T", "The first argument that is not NULL.",
     .body = first_not_null, .flags = FN_SEES_NULL},
    {"IFNULL(value T, fallback T) -> T", "The value, or the fallback if the value is NULL.",
     .body = first_not_null, .flags = FN_SEES_NULL},
    {"NULLIF(value T, unwanted T) -> T", "NULL if the two are equal, and otherwise the value.",
     .body = null_if_equal, .flags = FN_SEES_NULL},
    {"AS_VALUE(key T) -> T", "Its argument. Use it to copy a key column into the record's value.",
     .body = identity},
    {0},
};
