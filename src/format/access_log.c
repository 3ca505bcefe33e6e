/* access_log.c - The grammar of an access log.
 *
 * A client chooses the user, the request, the referer and the agent, so those may hold anything.
 * But both servers escape a quote in them, so the quotes that remain are the line's own. */
#include "format/access_log.h"

#include "base/take.h"
#include "base/utf8.h"

#define TIME_END "] \""

enum { STATUS_DIGITS = 3 };

static const char *find(slice text, char c) {
    return memchr(text.data, c, text.size);
}

/* Takes all up to the next space, and that space. */
static slice take_bare(slice *rest) {
    const char *space = find(*rest, ' ');
    slice word = space ? slice_between(rest->data, space) : *rest;
    *rest = slice_skip(*rest, word.size + (space != NULL));
    return word;
}

static bool take_quoted(slice *rest, slice *out) {
    if (!slice_starts_with(*rest, "\"")) return false;
    size_t end = 1;
    while (end < rest->size && rest->data[end] != '"') end += rest->data[end] == '\\' ? 2 : 1;
    if (end >= rest->size) return false;
    *out = slice_between(rest->data + 1, rest->data + end);
    *rest = slice_skip(*rest, end + 1);
    return rest->size == 0 || take_char(rest, ' ');
}

static bool is_dash(slice part) {
    return part.size == 1 && part.data[0] == '-';
}

static bool is_number(slice part) {
    return part.size > 0 && count_leading_digits(part, part.size) == part.size;
}

static const char *cut_head(slice *rest, slice *parts) {
    parts[ACCESS_CLIENT] = take_bare(rest);
    parts[ACCESS_IDENT] = take_bare(rest);
    const char *close = memmem(rest->data, rest->size, TIME_END, strlen(TIME_END));
    const char *open = close ? memrchr(rest->data, '[', (size_t)(close - rest->data)) : NULL;
    if (!open || open == rest->data || open[-1] != ' ')
        return "it does not start with client, ident, user, [time] and \"request\"";
    parts[ACCESS_USER] = slice_between(rest->data, open - 1);
    parts[ACCESS_TIME] = slice_between(open + 1, close);
    *rest = slice_skip(*rest, (size_t)(close - rest->data) + strlen("] "));
    /* A user's name may hold spaces, but a line with a field in front also looks like that. */
    if (find(parts[ACCESS_USER], ' ') && !is_dash(parts[ACCESS_IDENT]))
        return "it has more than three fields before its time; the REGEX format can read that";
    return NULL;
}

static bool is_method(slice word) {
    for (size_t i = 0; i < word.size; i++)
        if (!is_letter(word.data[i]) && word.data[i] != '-' && word.data[i] != '_') return false;
    return word.size > 0;
}

/* Scanners send all sorts, and their lines count too. HTTP/0.9 names no protocol. */
static void cut_request(slice request, slice *parts) {
    slice method = take_bare(&request), protocol = {0};
    const char *space = memrchr(request.data, ' ', request.size);
    if (space) {
        protocol = slice_skip(request, (size_t)(space - request.data) + 1);
        request = slice_between(request.data, space);
    }
    bool is_http = space ? slice_starts_with(protocol, "HTTP/") : slice_starts_with(request, "/");
    if (!is_http || !is_method(method) || request.size == 0) return;
    const char *mark = find(request, '?');
    parts[ACCESS_METHOD] = method;
    parts[ACCESS_PATH] = mark ? slice_between(request.data, mark) : request;
    if (mark) parts[ACCESS_QUERY] = slice_skip(request, parts[ACCESS_PATH].size + 1);
    parts[ACCESS_PROTOCOL] = protocol;
}

static const char *cut_tail(slice rest, slice *parts) {
    if (!take_quoted(&rest, &parts[ACCESS_REQUEST])) return "its request has no closing quote";
    slice status = parts[ACCESS_STATUS] = take_bare(&rest);
    if (!is_dash(status) && !(is_number(status) && status.size == STATUS_DIGITS))
        return "no status of three digits follows its request";
    slice bytes = parts[ACCESS_BYTES] = take_bare(&rest);
    if (!is_dash(bytes) && !is_number(bytes)) return "no count of bytes follows its status";
    for (access_part part = ACCESS_REFERER; part <= ACCESS_AGENT; part++)
        if (slice_starts_with(rest, "\"") && !take_quoted(&rest, &parts[part]))
            return "its referer or user agent has no closing quote";
    if (rest.size > 0) parts[ACCESS_EXTRA] = rest;
    return NULL;
}

const char *access_log_cut(slice line, slice parts[ACCESS_PART_COUNT]) {
    memset(parts, 0, ACCESS_PART_COUNT * sizeof *parts);
    const char *problem = cut_head(&line, parts);
    if (!problem) problem = cut_tail(line, parts);
    if (problem) return problem;
    cut_request(parts[ACCESS_REQUEST], parts);
    for (access_part part = 0; part < ACCESS_PART_COUNT; part++)
        if (is_dash(parts[part])) parts[part] = (slice){0};
    return NULL;
}

/* After a backslash. Apache writes these as C does, and both servers write \x22. */
static char take_escape(slice *rest) {
    static const char letters[] = "\"\\bnrtv", meanings[] = "\"\\\b\n\r\t\v";
    for (size_t i = 0; letters[i]; i++)
        if (take_char(rest, letters[i])) return meanings[i];
    if (rest->size < strlen("x22") || rest->data[0] != 'x') return '\\';
    int high = hex_digit_value(rest->data[1]), low = hex_digit_value(rest->data[2]);
    if (high < 0 || low < 0) return '\\';
    *rest = slice_skip(*rest, strlen("x22"));
    return (char)(high * 16 + low);
}

slice access_log_text(slice part, arena *a) {
    if (!find(part, '\\') && utf8_is_valid(part)) return part;
    buffer text = buffer_in(a);
    for (slice rest = part; rest.size > 0;) {
        char c = rest.data[0];
        rest = slice_skip(rest, 1);
        buffer_append_char(&text, (char)(c == '\\' ? take_escape(&rest) : c));
    }
    if (!utf8_is_valid(buffer_slice(&text))) {
        text.size = 0;
        utf8_append_repaired(&text, part);
    }
    return buffer_slice(&text);
}
