/* server.c */
#include "server/server.h"
