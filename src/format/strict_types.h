/* strict_types.h - What STRICT_TYPES refuses, beyond what ksqlDB's rules do. */
#pragma once

#include "data/type.h"

/* Why a value of that kind would not be what `text` says, or NULL. A whole number that is written
 * with a fraction, such as 2.0, loses that. Text that is plainly of another kind may pass, as
 * reading it fails anyway. */
const char *strict_objection(slice *text, type_kind kind);
