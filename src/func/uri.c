/* uri.c - The syntax of RFC 2396, with Java's additions: IPv6 hosts, and text outside ASCII.
 *
 * An authority that is no [user@]host[:port], say because of a _ in the host, may still be valid.
 * It then has neither host nor port. */
#include "func/uri.h"

#include <arpa/inet.h>
#include <utf8proc.h>

#include "base/take.h"
#include "func/hex.h"
#include "func/text_units.h"

/* What each part may hold beside letters, digits, escapes and visible text outside ASCII. */
#define UNRESERVED "_-!.~'()*"
#define USER_MARKS UNRESERVED ";:&=+$,"
#define AUTHORITY_MARKS USER_MARKS "@"
#define PATH_MARKS AUTHORITY_MARKS "/"
#define QUERY_MARKS PATH_MARKS "?[]"

static bool is_one_of(char c, const char *marks) {
    return c != '\0' && strchr(marks, c);
}

static slice take_until(slice *rest, const char *stops) {
    slice taken = {rest->data, 0};
    while (taken.size < rest->size && !is_one_of(rest->data[taken.size], stops)) taken.size++;
    *rest = slice_skip(*rest, taken.size);
    return taken;
}

static bool is_plain(char c, const char *marks) {
    return is_letter(c) || is_digit(c) || is_one_of(c, marks);
}

static bool is_all_plain(slice text, const char *marks) {
    for (size_t i = 0; i < text.size; i++)
        if (!is_plain(text.data[i], marks)) return false;
    return true;
}

static bool is_visible(uint32_t code_point) {
    utf8proc_category_t category = utf8proc_category((int32_t)code_point);
    return category < UTF8PROC_CATEGORY_ZS || category > UTF8PROC_CATEGORY_CC;
}

static bool is_valid_part(slice text, const char *marks) {
    while (text.size) {
        char first = text.data[0];
        uint32_t code_point = take_code_point(&text);
        if (first == '%' ? hex_byte_at(text, 0) < 0
                         : !(is_ascii(first) ? is_plain(first, marks) : is_visible(code_point)))
            return false;
    }
    return true;
}

static bool is_ipv4_address(slice text) {
    for (int i = 0; i < 4; i++) {
        int64_t byte;
        if (i > 0 && !take_char(&text, '.')) return false;
        if (!take_digits(&text, 1, text.size, &byte) || byte > UINT8_MAX) return false;
    }
    return text.size == 0;
}

/* What stands between the brackets, perhaps with a %scope. */
static bool is_ipv6_address(slice text) {
    slice address = take_until(&text, "%");
    if (take_char(&text, '%') && (text.size == 0 || !is_all_plain(text, "_."))) return false;
    char terminated[INET6_ADDRSTRLEN] = {0};
    if (address.size >= sizeof terminated || !is_all_plain(address, ":.")) return false;
    memcpy(terminated, address.data, address.size);
    struct in6_addr parsed;
    return inet_pton(AF_INET6, terminated, &parsed) == 1;
}

static bool is_host_name(slice text) {
    slice label;
    size_t label_count = 0;
    do {
        label = take_until(&text, ".");
        label_count++;
        if (label.size == 0 || !is_all_plain(label, "-")) return false;
        if (slice_starts_with(label, "-") || slice_ends_with(label, "-")) return false;
    } while (take_char(&text, '.') && text.size > 0);
    return label_count == 1 || is_letter(label.data[0]);
}

static bool take_host(slice *rest, slice *host) {
    const char *start = rest->data;
    if (take_char(rest, '[')) {
        if (!is_ipv6_address(take_until(rest, "]")) || !take_char(rest, ']')) return false;
        *host = slice_between(start, rest->data);
        return true;
    }
    *host = take_until(rest, ":");
    return is_ipv4_address(*host) || is_host_name(*host);
}

static bool parse_server(slice text, uri *out) {
    if (memchr(text.data, '@', text.size)) {
        if (!is_valid_part(take_until(&text, "@"), USER_MARKS)) return false;
        take_char(&text, '@');
    }
    slice host;
    int64_t port = -1;
    if (!take_host(&text, &host)) return false;
    if (take_char(&text, ':')) take_digits(&text, 1, text.size, &port);
    if (text.size > 0 || port > INT32_MAX) return false;
    out->host = host;
    out->port = (int32_t)port;
    return true;
}

/* Takes all up to the fragment of [//authority]path[?query]. */
static const char *take_hierarchy(slice *rest, uri *out) {
    if (take_word(rest, slice_of("//"))) {
        if (rest->size == 0) return "nothing follows its //";
        slice authority = take_until(rest, "/?#");
        if (!parse_server(authority, out) && !is_valid_part(authority, AUTHORITY_MARKS))
            return "its host or user is malformed";
    }
    out->path = take_until(rest, "?#");
    if (!is_valid_part(out->path, PATH_MARKS))
        return "its path has a character that needs escaping";
    if (take_char(rest, '?')) out->query = take_until(rest, "#");
    return is_valid_part(out->query, QUERY_MARKS) ? NULL
                                                  : "its query has a character that needs escaping";
}

/* Takes what follows the scheme in the likes of mailto:someone, which has no parts. */
static const char *take_opaque_part(slice *rest) {
    slice part = take_until(rest, "#");
    if (part.size == 0) return "nothing follows its scheme";
    return is_valid_part(part, QUERY_MARKS) ? NULL : "it has a character that needs escaping";
}

const char *uri_parse(slice text, uri *out) {
    *out = (uri){.port = -1};
    if (text.size == 0) text = slice_of("");
    slice rest = text;
    slice scheme = take_until(&rest, ":/?#");
    if (take_char(&rest, ':')) {
        if (!is_letter(text.data[0]) || !is_all_plain(scheme, "+-."))
            return "its scheme is malformed";
        out->scheme = scheme;
    } else {
        rest = text;
    }
    bool is_opaque = out->scheme.data && !slice_starts_with(rest, "/");
    const char *problem = is_opaque ? take_opaque_part(&rest) : take_hierarchy(&rest, out);
    if (problem) return problem;
    if (take_char(&rest, '#')) out->fragment = rest;
    return is_valid_part(out->fragment, QUERY_MARKS)
               ? NULL
               : "its fragment has a character that needs escaping";
}
