/* http2_reply.h - The replying half of HTTP/2's `protocol`, whose session is nghttp2's. */
#pragma once

#include <nghttp2/nghttp2.h>

#include "server/http/exchange.h"

void http2_send_continue(http_exchange *x);
void http2_send_head(http_exchange *x, int status, int64_t body_size);
void http2_send_piece(http_exchange *x, slice piece);
void http2_send_end(http_exchange *x);
void http2_send_abort(http_exchange *x);
bool http2_has_room(const http_exchange *x);

/* Lets a reply try again for a window. */
void http2_resume(http_exchange *x);
void http2_check_time(connection *c);
/* Breaks the connection if nghttp2's result means that it cannot go on. */
void http2_check(connection *c, ssize_t result);

/* For nghttp2: how large the stream's next DATA frame may be. */
ssize_t http2_frame_size(nghttp2_session *session, uint8_t type, int32_t id, int32_t shared_window,
                         int32_t own_window, uint32_t largest_frame, void *context);
