/* editor_keys.c - The keys that do more than libedit's own would.
 *
 * A function of ours cannot call one of libedit's. It pushes a key that no keyboard has, and that
 * is bound to the one it wants. */
#include "cli/shell/editor_keys.h"

#include <poll.h>
#include <unistd.h>

#include "base/text.h"
#include "base/utf8.h"
#include "cli/shell/completion.h"
#include "cli/shell/splitter.h"

enum {
    USUAL_WIDTH = 80,
    DRAFT_CHARACTERS = 1024, /* What libedit keeps of a text while it shows the history. */
};

#define KEY_ACCEPT L"\033[901~"
#define KEY_LINE_UP L"\033[902~"
#define KEY_LINE_DOWN L"\033[903~"
#define KEY_OLDER L"\033[904~"
#define KEY_NEWER L"\033[905~"
#define KEY_LIST L"\033[906~"

#define PASTE_START L"\033[200~"
#define PASTE_END "\033[201~"

static slice whole_text(editor *e) {
    const LineInfoW *info = el_wline(e->line);
    return editor_text_between(e, info->buffer, info->lastchar);
}

static int move_to_end(EditLine *line) {
    const LineInfoW *info = el_wline(line);
    int distance = (int)(info->lastchar - info->cursor);
    el_cursor(line, distance);
    return distance;
}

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

static bool is_in_history(editor *e, slice text) {
    HistEvent event;
    for (int step = H_FIRST; history(e->history, &event, step) == 0; step = H_NEXT)
        if (slice_equal(slice_of(event.str), text)) return true;
    return false;
}

static unsigned char on_older(EditLine *line, UNUSED wint_t key) {
    editor *e = editor_of(line);
    const LineInfoW *info = el_wline(line);
    bool would_lose_text =
        info->lastchar - info->buffer >= DRAFT_CHARACTERS && !is_in_history(e, whole_text(e));
    return would_lose_text ? CC_ERROR : press(line, KEY_OLDER);
}

/* libedit would drop what was typed, even if there is no newer entry. */
static unsigned char on_newer(EditLine *line, UNUSED wint_t key) {
    editor *e = editor_of(line);
    slice text = whole_text(e);
    return text.size == 0 || is_in_history(e, text) ? press(line, KEY_NEWER) : CC_ERROR;
}

static unsigned char on_up(EditLine *line, wint_t key) {
    const LineInfoW *info = el_wline(line);
    bool has_line = wmemchr(info->buffer, L'\n', (size_t)(info->cursor - info->buffer));
    return has_line ? press(line, KEY_LINE_UP) : on_older(line, key);
}

static unsigned char on_down(EditLine *line, wint_t key) {
    const LineInfoW *info = el_wline(line);
    bool has_line = wmemchr(info->cursor, L'\n', (size_t)(info->lastchar - info->cursor));
    return has_line ? press(line, KEY_LINE_DOWN) : on_newer(line, key);
}

static unsigned char on_paste(EditLine *line, UNUSED wint_t key) {
    editor *e = editor_of(line);
    buffer pasted = buffer_in(&e->scratch), text = buffer_in(&e->scratch);
    for (char byte, last = '\0'; !slice_ends_with(buffer_slice(&pasted), PASTE_END); last = byte) {
        if (!editor_read_byte(e, &byte) || pasted.exhausted) return CC_EOF;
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
    slice before = editor_text_between(e, info->buffer, info->cursor);
    const char *line_break = memrchr(before.data, '\n', before.size);
    if (line_break && text_trim(slice_between(line_break, before.data + before.size)).size == 0)
        return insert(line, "  ");
    completions found;
    oriel_error err;
    if (complete(e->shell, whole_text(e), before.size, &e->scratch, &found, &err) != ORIEL_OK)
        return CC_ERROR;
    return offer(e, &found);
}

void editor_bind_keys(EditLine *line) {
    static const struct {
        const wchar_t *name;
        unsigned char (*run)(EditLine *line, wint_t key);
    } functions[] = {
        {L"enter", on_enter},   {L"break", on_line_break}, {L"up", on_up},
        {L"older", on_older},   {L"newer", on_newer},      {L"down", on_down},
        {L"cancel", on_cancel}, {L"paste", on_paste},      {L"tab", on_tab},
        {L"list", on_list},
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
        {L"^N", L"newer"},
        {L"^P", L"older"},
        {L"^R", L"em-inc-search-prev"},
        {L"^W", L"ed-delete-prev-word"},
        {L"\033[1~", L"ed-move-to-beg"},
        {L"\033[2~", L"ed-ignore"},
        {L"\033[3~", L"ed-delete-next-char"},
        {L"\033[4~", L"ed-move-to-end"},
        {L"\033[5~", L"older"},
        {L"\033[6~", L"newer"},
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
