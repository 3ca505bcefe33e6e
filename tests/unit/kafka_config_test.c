/* kafka_config_test.c - What librdkafka is told, given Java's settings. No client connects. */
#include "unit.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "io/kafka_config.h"

#define PLAIN_MODULE "org.apache.kafka.common.security.plain.PlainLoginModule required "

static arena memory;
static catalog given;
static rd_kafka_conf_t *conf;
static oriel_error err;
static char store_path[64];

static int set_up(UNUSED void **state) {
    given = (catalog){.arena = &memory};
    strcpy(store_path, "/tmp/oriel-store-XXXXXX");
    return close(mkstemp(store_path));
}

static int tear_down(UNUSED void **state) {
    if (conf) rd_kafka_conf_destroy(conf);
    conf = NULL;
    arena_release(&memory);
    return unlink(store_path);
}

static void set(const char *name, const char *text) {
    assert_ok(setting_put(&given, name, text, &err));
}

static oriel_status apply(kafka_role role) {
    if (conf) rd_kafka_conf_destroy(conf);
    conf = rd_kafka_conf_new();
    return kafka_config_apply(&given.settings, role, conf, &err);
}

static const char *got(const char *property) {
    static char text[512];
    size_t size = sizeof text;
    return rd_kafka_conf_get(conf, property, text, &size) == RD_KAFKA_CONF_OK ? text : "(unset)";
}

static void assert_refused(const char *words) {
    assert_int_equal(apply(KAFKA_PRODUCER), ORIEL_MISUSE);
    if (!strstr(err.message, words)) assert_string_equal(err.message, words);
    assert_null(strstr(err.message, "hunter2"));
}

static void write_store(const char *bytes) {
    FILE *file = fopen(store_path, "w");
    assert_non_null(file);
    fputs(bytes, file);
    assert_int_equal(fclose(file), 0);
}

static void the_longest_prefix_wins(UNUSED void **state) {
    set("main.consumer.client.id", "main");
    set("ksql.streams.consumer.client.id", "consumer");
    set("restore.consumer.client.id", "restore");
    set("producer.client.id", "producer");
    set("client.id", "any");
    assert_ok(apply(KAFKA_CONSUMER));
    assert_string_equal(got("client.id"), "main");
    assert_ok(apply(KAFKA_PRODUCER));
    assert_string_equal(got("client.id"), "producer");
    assert_ok(apply(KAFKA_ADMIN));
    assert_string_equal(got("client.id"), "any");
    set("main.consumer.client.id", NULL);
    assert_ok(apply(KAFKA_CONSUMER));
    assert_string_equal(got("client.id"), "consumer");
}

static void a_client_gets_only_its_own_properties(UNUSED void **state) {
    set("linger.ms", "70");
    set("session.timeout.ms", "7000");
    assert_ok(apply(KAFKA_CONSUMER));
    assert_string_equal(got("linger.ms"), "5");
    assert_string_equal(got("session.timeout.ms"), "7000");
    assert_ok(apply(KAFKA_PRODUCER));
    assert_string_equal(got("linger.ms"), "70");
    assert_string_equal(got("session.timeout.ms"), "45000");
}

static void names_units_and_ranges_are_translated(UNUSED void **state) {
    set("max.request.size", "5000000");
    set("buffer.memory", "33554432");
    set("send.buffer.bytes", "-1");
    set("fetch.max.wait.ms", "40");
    set("max.poll.interval.ms", "2147483647");
    assert_ok(apply(KAFKA_PRODUCER));
    assert_string_equal(got("message.max.bytes"), "5000000");
    assert_string_equal(got("queue.buffering.max.kbytes"), "32768");
    assert_ok(apply(KAFKA_CONSUMER));
    assert_string_equal(got("fetch.wait.max.ms"), "40");
    assert_string_equal(got("max.poll.interval.ms"), "86400000");
}

static void what_oriel_decides_is_left_alone(UNUSED void **state) {
    static const named_text attempts[] = {
        {"group.id", "g"},
        {"transactional.id", "t"},
        {"enable.auto.commit", "false"},
        {"isolation.level", "read_uncommitted"},
        {"partition.assignment.strategy", "range"},
        {"partitioner", "random"},
        {"enable.partition.eof", "true"},
        {"auto.offset.reset", "earliest"},
    };
    for (size_t i = 0; i < LENGTH(attempts); i++) {
        const char *name = attempts[i].name;
        assert_ok(apply(KAFKA_ADMIN));
        const char *before = arena_text(&memory, slice_of(got(name)));
        set(name, attempts[i].text);
        set(arena_printf(&memory, "consumer.%s", name), attempts[i].text);
        for (kafka_role role = KAFKA_ADMIN; role <= KAFKA_PRODUCER; role++) {
            assert_ok(apply(role));
            assert_string_equal(got(name), before);
        }
    }
}

static void transactions_overrule_acks(UNUSED void **state) {
    set("acks", "1");
    assert_ok(apply(KAFKA_PRODUCER));
    assert_string_not_equal(got("acks"), "1");
    set(SETTING_GUARANTEE, "at_least_once");
    assert_ok(apply(KAFKA_PRODUCER));
    assert_string_equal(got("acks"), "1");
}

static void unfit_values_are_refused(UNUSED void **state) {
    set("compression.type", "brotli");
    assert_refused("compression.type");
    set("compression.type", NULL);
    set("max.request.size", "5MB");
    assert_refused("max.request.size must be a whole number");
    set("max.request.size", NULL);
    set("sasl.oauthbearer.method", "hunter2");
    assert_refused("sasl.oauthbearer.method");
    set("partitioner.class", "com.example.Mine");
    assert_refused("partitioner.class names Java code");
}

static void jaas_gives_the_user_and_password(UNUSED void **state) {
    static const named_text cases[] = {
        {PLAIN_MODULE "username=\"ann\" password=\"a b;=c\";", "a b;=c"},
        {PLAIN_MODULE "\n password = 'it\\'s\\\\\\t'\n username = 'ann' ; ", "it's\\\t"},
        {"x.ScramLoginModule required debug=true username=ann password=bare", "bare"},
    };
    set("security.protocol", "SASL_PLAINTEXT");
    set("sasl.mechanism", "PLAIN");
    for (size_t i = 0; i < LENGTH(cases); i++) {
        set("sasl.jaas.config", cases[i].name);
        assert_ok(apply(KAFKA_ADMIN));
        assert_string_equal(got("sasl.username"), "ann");
        assert_string_equal(got("sasl.password"), cases[i].text);
    }
    set("sasl.password", "native");
    assert_ok(apply(KAFKA_ADMIN));
    assert_string_equal(got("sasl.password"), "native");
}

static void bad_jaas_is_refused_without_quoting_it(UNUSED void **state) {
    static const named_text cases[] = {
        {"hunter2", "must have the form"},
        {PLAIN_MODULE "password=\"hunter2;", "must have the form"},
        {PLAIN_MODULE "password=\"a\"hunter2\";", "must have the form"},
        {PLAIN_MODULE "password=a; hunter2", "must have the form"},
        {"x.Krb5LoginModule required keyTab=\"hunter2\";", "sasl.kerberos"},
        {"x.ScramLoginModule required password=hunter2 tokenauth=true;", "delegation token"},
        {PLAIN_MODULE "username=a password=hunter2;", "needs sasl.mechanism"},
    };
    set("security.protocol", "sasl_ssl");
    for (size_t i = 0; i < LENGTH(cases); i++) {
        set("sasl.jaas.config", cases[i].name);
        assert_refused(cases[i].text);
    }
}

static void host_names_are_checked_unless_the_algorithm_is_empty(UNUSED void **state) {
    const char *name = "ssl.endpoint.identification.algorithm";
    set("security.protocol", "SSL");
    assert_ok(apply(KAFKA_ADMIN));
    assert_string_equal(got(name), "https");
    set(name, "");
    assert_ok(apply(KAFKA_ADMIN));
    assert_string_equal(got(name), "none");
}

static void a_store_is_known_by_its_bytes(UNUSED void **state) {
    set("security.protocol", "SSL");
    set("ssl.keystore.type", "JKS");
    set("ssl.keystore.location", store_path);
    set("ssl.keystore.password", "hunter2");
    write_store("\x30\x82\x01\x01");
    assert_ok(apply(KAFKA_ADMIN));
    assert_string_equal(got("ssl.keystore.location"), store_path);
    assert_string_equal(got("ssl.keystore.password"), "hunter2");

    set("ssl.truststore.location", store_path);
    assert_refused("is ssl.truststore.password right?");
    write_store("Bag Attributes\n-----BEGIN CERTIFICATE-----\n");
    assert_ok(apply(KAFKA_ADMIN));
    assert_string_equal(got("ssl.ca.location"), store_path);
    assert_string_equal(got("ssl.key.location"), store_path);
    assert_string_equal(got("ssl.certificate.location"), store_path);
    assert_string_equal(got("ssl.keystore.location"), "(unset)");
}

static void unusable_stores_are_refused_only_under_tls(UNUSED void **state) {
    set("ssl.truststore.location", store_path);
    write_store("\xFE\xED\xFE\xED");
    assert_ok(apply(KAFKA_ADMIN));
    set("security.protocol", "SSL");
    assert_refused("keytool -importkeystore");
    write_store("hunter2");
    assert_refused("neither PEM nor PKCS12");
    set("ssl.truststore.location", arena_printf(&memory, "%s.absent", store_path));
    assert_refused("ssl.truststore.location: cannot open");
}

static void joined_pem_gets_its_lines_back(UNUSED void **state) {
#define HALF "0123456789abcdef0123456789abcdef"
    set("security.protocol", "SSL");
    set("ssl.truststore.certificates", "-----BEGIN A B----- " HALF " " HALF
                                       "x= -----END A B----- -----BEGIN C-----y-----END C-----");
    assert_ok(apply(KAFKA_ADMIN));
    assert_string_equal(got("ssl.ca.pem"),
                        "-----BEGIN A B-----\n" HALF HALF "\nx=\n-----END A B-----\n"
                        "-----BEGIN C-----\ny\n-----END C-----\n");
    set("ssl.keystore.key", "hunter2");
    assert_refused("ssl.keystore.key must be PEM");
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(the_longest_prefix_wins),
        TEST(a_client_gets_only_its_own_properties),
        TEST(names_units_and_ranges_are_translated),
        TEST(what_oriel_decides_is_left_alone),
        TEST(transactions_overrule_acks),
        TEST(unfit_values_are_refused),
        TEST(jaas_gives_the_user_and_password),
        TEST(bad_jaas_is_refused_without_quoting_it),
        TEST(host_names_are_checked_unless_the_algorithm_is_empty),
        TEST(a_store_is_known_by_its_bytes),
        TEST(unusable_stores_are_refused_only_under_tls),
        TEST(joined_pem_gets_its_lines_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
