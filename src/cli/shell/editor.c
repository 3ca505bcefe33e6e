/* editor.c - libedit, with all the lines of a statement in its one buffer, so any can be edited. */
#include "cli/shell/editor.h"

#include <langinfo.h>
#include <locale.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/utf8.h"
#include "cli/shell/editor_keys.h"
#include "cli/shell/history_file.h"
#include "cli/shell/splitter.h"

/* A terminal that is asked to puts marks around what is pasted. */
#define MARK_PASTES "\033[?2004h"
#define MARK_NO_PASTES "\033[?2004l"

void editor_choose_locale(void) {
    setlocale(LC_CTYPE, "");
    if (strcmp(nl_langinfo(CODESET), "UTF-8") != 0) setlocale(LC_CTYPE, "C.UTF-8");
}

slice editor_text_between(editor *e, const wchar_t *start, const wchar_t *end) {
    buffer text = buffer_in(&e->scratch);
    for (; start < end; start++) utf8_append(&text, (uint32_t)*start);
    return buffer_slice(&text);
}

static void mark_pastes(editor *e, bool is_on) {
    if (is_smart_terminal(STDERR_FILENO)) fputs(is_on ? MARK_PASTES : MARK_NO_PASTES, e->terminal);
    fflush(e->terminal);
}

static void redraw_if_disturbed(editor *e) {
    signal_watch *signals = &e->shell->signals;
    if (!signals->was_resized && !signals->was_resumed) return;
    if (signals->was_resumed) {
        el_wset(e->line, EL_PREP_TERM, 0);
        el_wset(e->line, EL_PREP_TERM, 1);
        mark_pastes(e, true);
    } else if (is_smart_terminal(STDERR_FILENO)) {
        const LineInfoW *info = el_wline(e->line);
        for (const wchar_t *c = info->buffer; c < info->cursor; c++)
            if (*c == L'\n') fputs("\033[A", e->terminal);
        fputs("\r\033[J", e->terminal);
    }
    signals->was_resized = signals->was_resumed = false;
    el_resize(e->line);
    el_wset(e->line, EL_REFRESH);
}

bool editor_read_byte(editor *e, char *byte) {
    signal_watch *signals = &e->shell->signals;
    for (bool is_ready = false; !signal_watch_asks_to_stop(signals);) {
        if (is_ready) return read(STDIN_FILENO, byte, 1) == 1;
        is_ready = signal_watch_wait(signals, STDIN_FILENO, POLLIN, -1);
        redraw_if_disturbed(e);
    }
    signals->is_interrupted = false;
    *byte = KEY_CANCEL;
    return !signals->is_terminated;
}

/* What is not UTF-8 becomes U+FFFD, so that it is seen. */
static int read_character(EditLine *line, wchar_t *out) {
    char bytes[UTF8_LONGEST_SEQUENCE];
    size_t size = 0;
    uint32_t code_point;
    do {
        if (!editor_read_byte(editor_of(line), &bytes[size++])) return 0;
    } while (utf8_decode((slice){bytes, size}, &code_point) == 0 && size < sizeof bytes &&
             (unsigned char)bytes[0] >= 0xC2 &&
             (size == 1 || utf8_is_continuation(bytes[size - 1])));
    *out = (wchar_t)code_point;
    if (size > 1 && (unsigned char)bytes[size - 1] < 0x80)
        el_wpush(line, (wchar_t[]){(unsigned char)bytes[size - 1], L'\0'});
    return 1;
}

static void recall(void *context, const char *entry) {
    const editor *e = context;
    HistEvent event;
    history(e->history, &event, H_ENTER, entry);
}

/* The shell is of use without its history file. */
static void check_history_file(editor *e, oriel_status status, const oriel_error *err) {
    if (status == ORIEL_OK) return;
    print_diagnostic(SEVERITY_WARNING, NULL, NO_POS, err->message);
    e->history_path = NULL;
}

static void load_history(editor *e) {
    HistEvent event;
    history(e->history, &event, H_SETSIZE, HISTORY_ENTRIES);
    history(e->history, &event, H_SETUNIQUE, 1);
    el_set(e->line, EL_HIST, history, e->history);
    oriel_error err;
    check_history_file(e, history_file_prepare(&e->shell->arena, &e->history_path, &err), &err);
    if (e->history_path)
        check_history_file(e, history_file_load(e->history_path, recall, e, &err), &err);
}

static void remember(editor *e, slice text) {
    sql_script script = sql_script_of(text), next;
    while (split_final_statement(&script, &next)) {
        const char *entry = arena_text(&e->scratch, next.rest);
        if (!entry || shell_word_of(next.rest) != WORD_NONE) continue;
        recall(e, entry);
        oriel_error err;
        if (e->history_path)
            check_history_file(e, history_file_append(e->history_path, next.rest, &err), &err);
    }
}

static const wchar_t *prompt(UNUSED EditLine *line) {
    return wants_colour(STDERR_FILENO) ? L"\1\033[1;34m\1oriel>\1\033[0m\1 " : L"oriel> ";
}

oriel_status editor_new(shell *sh, editor **out, oriel_error *err) {
    editor *e = *out = calloc(1, sizeof *e);
    if (!e) return fail_nomem(err);
    e->shell = sh;
    /* libedit writes a character at a time, and stderr has no buffer. */
    e->terminal = fdopen(dup(STDERR_FILENO), "w");
    if (!e->terminal) return fail(err, ORIEL_IO, "cannot open the terminal");
    e->line = el_init("oriel", stdin, e->terminal, stderr);
    e->history = history_init();
    if (!e->line || !e->history) return fail_nomem(err);
    el_wset(e->line, EL_CLIENTDATA, e);
    el_wset(e->line, EL_GETCFN, read_character);
    el_wset(e->line, EL_PROMPT_ESC, prompt, L'\1');
    editor_bind_keys(e->line);
    load_history(e);
    return ORIEL_OK;
}

void editor_free(editor *e) {
    if (!e) return;
    if (e->line) el_end(e->line);
    if (e->history) history_end(e->history);
    if (e->terminal) fclose(e->terminal);
    arena_release(&e->scratch);
    free(e);
}

oriel_status editor_read(editor *e, slice *text, oriel_error *err) {
    arena_reset(&e->scratch);
    e->is_cancelled = e->shell->signals.was_resized = e->shell->signals.was_resumed = false;
    el_resize(e->line);
    /* Before the prompt shows, or the terminal would echo what is typed at once. */
    el_wset(e->line, EL_PREP_TERM, 1);
    mark_pastes(e, true);
    int count;
    const wchar_t *typed = el_wgets(e->line, &count);
    if (!typed) fputc('\n', e->terminal);
    mark_pastes(e, false);
    *text =
        typed ? editor_text_between(e, typed, typed + (e->is_cancelled ? 0 : count)) : (slice){0};
    if (typed) remember(e, *text);
    return arena_check(&e->scratch, err);
}
