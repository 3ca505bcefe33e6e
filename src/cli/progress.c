/* progress.c - Draws one of these, cut to the terminal's width so that it never wraps:
 *
 *     [==========>             ]  45%  4,512,000 records, 3 s left
 *     1,200 records, waiting for more
 */
#include "cli/progress.h"

#include <stdio.h>
#include <unistd.h>

#include "base/wording.h"
#include "cli/cli.h"
#include "io/clock.h"

enum { QUIET_MS = 500, REDRAW_MS = 100, BAR_COLUMNS = 24, DEFAULT_COLUMNS = 80 };

#define ERASE_REST_OF_LINE "\033[K"

void progress_start(progress *bar) {
    int64_t now_ms = monotonic_ms();
    *bar = (progress){.is_enabled = is_smart_terminal(STDERR_FILENO),
                      .started_ms = now_ms,
                      .next_draw_ms = now_ms + QUIET_MS};
}

static size_t terminal_columns(void) {
    size_t width = terminal_width(STDERR_FILENO);
    return width ? width : DEFAULT_COLUMNS;
}

static void append_bar(buffer *line, double share) {
    size_t filled = (size_t)(share * (BAR_COLUMNS - 1));
    buffer_append_char(line, '[');
    buffer_repeat(line, '=', filled);
    buffer_append_char(line, '>');
    buffer_repeat(line, ' ', BAR_COLUMNS - 1 - filled);
    buffer_printf(line, "] %3d%%  ", (int)(share * 100));
}

static void append_time_left(buffer *line, double share, int64_t elapsed_ms) {
    double left_ms = (double)elapsed_ms * (1 - share) / share;
    if (left_ms < 2 * MS_PER_MINUTE)
        buffer_printf(line, ", %.0f s left", MAX(left_ms / MS_PER_SECOND, 1));
    else
        buffer_printf(line, ", %.0f min left", left_ms / MS_PER_MINUTE);
}

static void append_line(buffer *line, const feed_progress *feed, uint64_t records_read,
                        int64_t elapsed_ms) {
    bool has_end = !feed->is_live && feed->total_bytes && feed->read_bytes;
    double share = has_end ? MIN((double)feed->read_bytes / (double)feed->total_bytes, 1) : 0;
    if (has_end) append_bar(line, share);
    append_counted(line, records_read, "record");
    if (has_end) append_time_left(line, share, elapsed_ms);
    if (feed->is_idle) buffer_append_text(line, ", waiting for more");
}

void progress_update(progress *bar, const feed_progress *feed, uint64_t records_read) {
    if (!bar->is_enabled) return;
    int64_t now_ms = monotonic_ms();
    if (now_ms < bar->next_draw_ms) return;
    bar->next_draw_ms = now_ms + REDRAW_MS;
    bar->is_shown = true;

    buffer line = {0};
    buffer_append_char(&line, '\r');
    append_line(&line, feed, records_read, now_ms - bar->started_ms);
    size_t columns = terminal_columns();
    line.size = MIN(line.size, columns);
    buffer_append_text(&line, ERASE_REST_OF_LINE);
    print_and_release(&line);
}

void progress_clear(progress *bar) {
    if (!bar->is_enabled) return;
    if (bar->is_shown) fputs("\r" ERASE_REST_OF_LINE, stderr);
    bar->is_shown = false;
    bar->next_draw_ms = monotonic_ms() + QUIET_MS;
}
