/* config.h - The settings that a run starts with, before any SET. */
#pragma once

#include "cli/run_options.h"
#include "runtime/engine.h"

/* Configures the engine from --config, ORIEL_* variables, -X and --broker; the later wins. Prints
 * its own warnings. No message holds a value. */
oriel_status config_load(engine *e, const run_options *options, oriel_error *err);

/* The same for a server. The settings live in `a`, and borrow the arguments. */
oriel_status server_settings_load(const char *config_path, const text_list *properties,
                                  const char *broker, arena *a, settings *out, oriel_error *err);
