/* exchange_format.h - The numbers that the writer and the reader of an exchange agree on. */
#pragma once

#include "runtime/kafka/exchange.h"

enum {
    EXCHANGE_VERSION = 1,
    EXCHANGE_ROWS = 'r',
    EXCHANGE_PROGRESS = 'p',
    /* A row's flag. The empty place keeps an old row apart from one that does not replace it. */
    EXCHANGE_GAP_FOLLOWS = 1 << 3,
};

_Static_assert(ROW_DELETED == 1 && ROW_NO_KEY == 2 && ROW_OLD == 4, "a row's flags are stored");
