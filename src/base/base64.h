/* base64.h - The text form of BYTES. */
#pragma once

#include "base/buffer.h"

/* The standard alphabet, padded, on one line. */
void base64_encode(buffer *out, slice bytes);
/* Appends the bytes. Padding is optional and line breaks are skipped. False if malformed. */
bool base64_decode(buffer *out, slice text);
