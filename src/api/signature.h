/* signature.h - Reads the signature that a program gives its function. */
#pragma once

#include "func/function.h"

/* Spells it as a row of func/function.h does, in `a`. Fails with ORIEL_MISUSE. */
oriel_status signature_from_program(const char *given, arena *a, const char **out,
                                    oriel_error *err);
