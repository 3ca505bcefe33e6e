/* key_sort.h - Puts payloads of key_tables in the order of their keys' bytes. */
#pragma once

#include "state/key_table.h"

/* `spare` is room for as many slots again. The slots' hashes are lost. */
void key_slots_sort(key_slot *slots, key_slot *spare, size_t count);
