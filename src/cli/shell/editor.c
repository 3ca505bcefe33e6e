/* editor.c - libedit, with all the lines of a statement in its one buffer, so any can be edited.
 *
 * A function of ours cannot call one of libedit's. It pushes a key that no keyboard has, and that
 * is bound to the one it wants. */
#include "cli/shell/editor.h"

#include <histedit.h>
#include <langinfo.h>
#include <locale.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/text.h"
#include "base/utf8.h"
#include "cli/shell/completion.h"
#include "cli/shell/history_file.h"
#include "cli/shell/splitter.h"

enum { USUAL_WIDTH = 80 };

#define KEY_ACCEPT L"\033[901~"
#define KEY_LINE_UP L"\033[902~"
#define KEY_LINE_DOWN L"\033[903~"
#define KEY_OLDER L"\033[904~"
#define KEY_NEWER L"\033[905~"
#define KEY_LIST L"\033[906~"
#define KEY_CANCEL L'\003'

/* A terminal that is asked to puts marks around what is pasted. */
#define MARK_PASTES "\033[?2004h"
#define MARK_NO_PASTES "\033[?2004l"
#define PASTE_START L"\033[200~"
#define PASTE_END "\033[201~"

struct editor {
    shell *shell;
    FILE *terminal;
    EditLine *line;
    History *history;
    const char *history_path; /* NULL if there is no file. */
    bool is_cancelled;
    buffer choices;   /* That Tab is about to list. */
    int tab_distance; /* From the cursor to the end of the text, at that Tab. */
    arena scratch;
};

void editor_choose_locale(void) {
    setlocale(LC_CTYPE, "");
    if (strcmp(nl_langinfo(CODESET), "UTF-8") != 0) setlocale(LC_CTYPE, "C.UTF-8");
}

static editor *editor_of(EditLine *line) {
    void *e;
    el_wget(line, EL_CLIENTDATA, &e);
    return e;
}

static slice text_between(editor *e, const wchar_t *start, const wchar_t *end) {
    buffer text = buffer_in(&e->scratch);
    for (; start < end; start++) utf8_append(&text, (uint32_t)*start);
    return buffer_slice(&text);
}

static slice whole_text(editor *e) {
    const LineInfoW *info = el_wline(e->line);
    return text_between(e, info->buffer, info->lastchar);
}

static int move_to_end(EditLine *line) {
    const LineInfoW *info = el_wline(line);
    int distance = (int)(info->lastchar - info->cursor);
    el_cursor(line, distance);
    return distance;
}

static void mark_pastes(editor *e, bool is_on) {
    if (is_smart_terminal(STDERR_FILENO)) fputs(is_on ? MARK_PASTES : MARK_NO_PASTES, e->terminal);
    fflush(e->terminal);
}

/* Input */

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

/* Gives Ctrl-C as the key that it would have been. False at the end of input. */
static bool read_byte(editor *e, char *byte) {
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
        if (!read_byte(editor_of(line), &bytes[size++])) return 0;
    } while (utf8_decode((slice){bytes, size}, &code_point) == 0 && size < sizeof bytes &&
             (unsigned char)bytes[0] >= 0xC2 &&
             (size == 1 || utf8_is_continuation(bytes[size - 1])));
    *out = (wchar_t)code_point;
    if (size > 1 && (unsigned char)bytes[size - 1] < 0x80)
        el_wpush(line, (wchar_t[]){(unsigned char)bytes[size - 1], L'\0'});
    return 1;
}

/* Keys */

static unsigned char press(EditLine *line, const wchar_t *key) {
    el_wpush(line, key);
    return CC_NORM;
}

static unsigned char insert(EditLine *line, const char *text) {
    return el_insertstr(line, text) == 0 ? CC_REFRESH : CC_ERROR;
}

static unsigned char on_enter(EditLine *line, UNUSED wint_t key) {
    sql_script script = sql_script_of(whole_text(editor_of(line))), last;
    while (split_statement(&script, &last)) continue;
    bool is_whole = last.rest.size == 0 || shell_word_of(last.rest) != WORD_NONE;
    return is_whole ? press(line, KEY_ACCEPT) : insert(line, "\n");
}

static unsigned char on_line_break(EditLine *line, UNUSED wint_t key) {
    return insert(line, "\n");
}

static unsigned char on_cancel(EditLine *line, UNUSED wint_t key) {
    editor_of(line)->is_cancelled = true;
    move_to_end(line);
    press(line, KEY_ACCEPT);
    return insert(line, "^C");
}

static unsigned char on_up(EditLine *line, UNUSED wint_t key) {
    const LineInfoW *info = el_wline(line);
    bool has_line = wmemchr(info->buffer, L'\n', (size_t)(info->cursor - info->buffer));
    return press(line, has_line ? KEY_LINE_UP : KEY_OLDER);
}

static unsigned char on_down(EditLine *line, UNUSED wint_t key) {
    const LineInfoW *info = el_wline(line);
    bool has_line = wmemchr(info->cursor, L'\n', (size_t)(info->lastchar - info->cursor));
    return press(line, has_line ? KEY_LINE_DOWN : KEY_NEWER);
}

static unsigned char on_paste(EditLine *line, UNUSED wint_t key) {
    editor *e = editor_of(line);
    buffer pasted = buffer_in(&e->scratch), text = buffer_in(&e->scratch);
    for (char byte, last = '\0'; !slice_ends_with(buffer_slice(&pasted), PASTE_END); last = byte) {
        if (!read_byte(e, &byte) || pasted.exhausted) return CC_EOF;
        if (byte == KEY_CANCEL) return on_cancel(line, key);
        if (byte != '\0' && !(byte == '\n' && last == '\r'))
            buffer_append_char(&pasted, (char)(byte == '\r' ? '\n' : byte));
    }
    pasted.size -= strlen(PASTE_END);
    utf8_append_repaired(&text, buffer_slice(&pasted));
    return insert(line, buffer_text(&text));
}

static unsigned char offer(editor *e, const completions *found) {
    if (found->count == 0) return CC_ERROR;
    if (found->count == 1 || found->shared.size > found->typed.size) {
        el_deletestr(e->line, pos_after((sql_pos){1, 0}, found->typed).column);
        const char *word = arena_text(&e->scratch, found->shared);
        return word ? insert(e->line, word) : CC_ERROR;
    }
    size_t width = terminal_width(STDERR_FILENO);
    e->choices = buffer_in(&e->scratch);
    append_completions(&e->choices, found, width ? width : USUAL_WIDTH);
    e->tab_distance = move_to_end(e->line);
    press(e->line, KEY_LIST);
    return CC_REFRESH;
}

/* It follows on_tab, once the cursor is drawn under the whole text. */
static unsigned char on_list(EditLine *line, UNUSED wint_t key) {
    editor *e = editor_of(line);
    fprintf(e->terminal, "\n%s", buffer_text(&e->choices));
    el_cursor(line, -e->tab_distance);
    el_wset(line, EL_REFRESH);
    return CC_NORM;
}

static unsigned char on_tab(EditLine *line, UNUSED wint_t key) {
    editor *e = editor_of(line);
    /* A terminal that does not mark a paste still sends it faster than anyone types. */
    if (signal_watch_wait(&e->shell->signals, STDIN_FILENO, POLLIN, 0)) return insert(line, "\t");
    const LineInfoW *info = el_wline(line);
    slice before = text_between(e, info->buffer, info->cursor);
    const char *line_break = memrchr(before.data, '\n', before.size);
    if (line_break && text_trim(slice_between(line_break, before.data + before.size)).size == 0)
        return insert(line, "  ");
    completions found;
    oriel_error err;
    if (complete(e->shell, whole_text(e), before.size, &e->scratch, &found, &err) != ORIEL_OK)
        return CC_ERROR;
    return offer(e, &found);
}

static void bind_keys(EditLine *line) {
    static const struct {
        const wchar_t *name;
        unsigned char (*run)(EditLine *line, wint_t key);
    } functions[] = {
        {L"enter", on_enter},   {L"break", on_line_break}, {L"up", on_up},   {L"down", on_down},
        {L"cancel", on_cancel}, {L"paste", on_paste},      {L"tab", on_tab}, {L"list", on_list},
    };
    static const wchar_t *const bindings[][2] = {
        {L"\r", L"enter"},
        {L"\n", L"enter"},
        {L"\033\r", L"break"},
        {L"\033\n", L"break"},
        {L"\t", L"tab"},
        {L"^C", L"cancel"},
        {L"\033[A", L"up"},
        {L"\033OA", L"up"},
        {L"\033[B", L"down"},
        {L"\033OB", L"down"},
        {L"^R", L"em-inc-search-prev"},
        {L"^W", L"ed-delete-prev-word"},
        {L"\033[1~", L"ed-move-to-beg"},
        {L"\033[2~", L"ed-ignore"},
        {L"\033[3~", L"ed-delete-next-char"},
        {L"\033[4~", L"ed-move-to-end"},
        {L"\033[5~", L"ed-prev-history"},
        {L"\033[6~", L"ed-next-history"},
        {L"\033[1;5C", L"em-next-word"},
        {L"\033[1;5D", L"ed-prev-word"},
        {PASTE_START, L"paste"},
        {KEY_ACCEPT, L"ed-newline"},
        {KEY_LINE_UP, L"ed-prev-line"},
        {KEY_LINE_DOWN, L"ed-next-line"},
        {KEY_OLDER, L"ed-prev-history"},
        {KEY_NEWER, L"ed-next-history"},
        {KEY_LIST, L"list"},
    };
    el_wset(line, EL_EDITOR, L"emacs");
    for (size_t i = 0; i < LENGTH(functions); i++)
        el_wset(line, EL_ADDFN, functions[i].name, L"", functions[i].run);
    for (size_t i = 0; i < LENGTH(bindings); i++)
        el_wset(line, EL_BIND, bindings[i][0], bindings[i][1], NULL);
}

/* History */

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
    bind_keys(e->line);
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
    *text = typed ? text_between(e, typed, typed + (e->is_cancelled ? 0 : count)) : (slice){0};
    if (typed) remember(e, *text);
    return arena_check(&e->scratch, err);
}
