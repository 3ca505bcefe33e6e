/* signals.h - Lets a run end in good order. */
#pragma once

#include <stdbool.h>

/* Makes a closed pipe and a file size limit into errors of the write that meets them. */
void signals_ignore_write_faults(void);

/* From now on SIGINT and SIGTERM only ask to stop. One that comes a second or more after the first
 * ends the process, for a run that is stuck on a reader that does not read. */
void signals_catch_stop(void);
bool signals_ask_to_stop(void);
