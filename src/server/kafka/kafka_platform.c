/* kafka_platform.c - A service's platform on a Kafka cluster. */
#include "server/service/platform.h"

oriel_status kafka_platform_open(UNUSED const platform_options *options, platform **out,
                                 oriel_error *err) {
    *out = NULL;
    return fail(err, ORIEL_MISUSE, "the server cannot use a broker yet");
}
