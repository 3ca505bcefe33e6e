/* headless.h - A service whose statements all come from one file, anew at each start. */
#pragma once

#include "server/service/service.h"

/* Executes the file, and drops the state that is to be reset. A failure has its place in it. */
oriel_status headless_load(service *s, oriel_error *err);
