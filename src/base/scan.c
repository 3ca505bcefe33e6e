/* scan.c - The vectors that the scans compare with. Kept out of the compiler's sight, they are
 * read as operands; in sight, they would be built afresh for every token. */
#include "base/scan.h"

const scan_byte scan_space = SCAN_BYTE(' ');
const scan_byte scan_quote = SCAN_BYTE('"');
const scan_byte scan_backslash = SCAN_BYTE('\\');
const scan_byte scan_digit_shift = SCAN_BYTE(0x80 - '0');
const scan_byte scan_shifted_nine = SCAN_BYTE(0x80 + 9);
