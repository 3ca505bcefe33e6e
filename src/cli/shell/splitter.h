/* splitter.h - Cuts text into statements without parsing them, since the server may know SQL that
 * this program does not. */
#pragma once

#include "sql/parser.h"

/* Takes the next statement, from its first word to a semicolon outside quotes and comments. If
 * there is none it returns false, and gives what is unfinished: nothing, if only blanks and closed
 * comments are left. It then leaves `script` alone, so that more text can be added. */
bool split_statement(sql_script *script, sql_script *statement_text);
/* The same for text to which nothing will be added: its last statement needs no semicolon. */
bool split_final_statement(sql_script *script, sql_script *statement_text);

/* The string, quoted name or comment that the text ends inside, from its opening; or nothing. */
slice open_enclosure(slice text);

/* The place that follows `text`, which starts at `start`. */
sql_pos pos_after(sql_pos start, slice text);

/* What the shell does by itself for a word that stands alone, with or without a semicolon. */
typedef enum shell_word { WORD_NONE, WORD_HELP, WORD_EXIT } shell_word;

shell_word shell_word_of(slice statement_text);
