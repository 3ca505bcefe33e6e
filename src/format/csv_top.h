/* csv_top.h - The part of file_top_find that is for CSV. For use inside this folder. */
#pragma once

#include "format/file_top.h"

oriel_status csv_top_find(const record_format *format, const file_start *start, arena *scratch,
                          file_top *out, oriel_error *err);
