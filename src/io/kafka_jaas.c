/* kafka_jaas.c - Reads the one login module that sasl.jaas.config holds:
 *
 *     org.apache.kafka.common.security.plain.PlainLoginModule required username="a" password="b";
 *
 * Any part of the text may be a password that lost its quotes, so no message repeats any of it. */
#include "base/text.h"
#include "io/kafka_security.h"

static bool take_mark(slice *rest, const char *mark) {
    *rest = text_trim(*rest);
    if (!slice_starts_with(*rest, mark)) return false;
    *rest = slice_skip(*rest, strlen(mark));
    return true;
}

static slice take_word(slice *rest) {
    *rest = text_trim(*rest);
    slice word = {rest->data, 0};
    while (word.size < rest->size && !strchr(" \t\r\n=;\"'", word.data[word.size])) word.size++;
    *rest = slice_skip(*rest, word.size);
    return word;
}

static char unescaped(char c) {
    static const char letters[] = "abfnrtv", controls[] = "\a\b\f\n\r\t\v";
    const char *letter = strchr(letters, c);
    return *(letter ? &controls[letter - letters] : &c);
}

static bool take_quoted(slice *rest, char quote, buffer *out) {
    size_t i = 0;
    for (; i < rest->size && rest->data[i] != quote; i++) {
        char c = rest->data[i];
        if (c == '\\' && i + 1 < rest->size) c = unescaped(rest->data[++i]);
        buffer_append_char(out, c);
    }
    if (i == rest->size) return false;
    *rest = slice_skip(*rest, i + 1);
    return true;
}

static bool take_value(slice *rest, buffer *out) {
    if (take_mark(rest, "\"")) return take_quoted(rest, '"', out);
    if (take_mark(rest, "'")) return take_quoted(rest, '\'', out);
    buffer_append(out, take_word(rest));
    return out->size > 0;
}

static oriel_status fail_malformed(const kafka_setup *k) {
    return fail(k->err, ORIEL_MISUSE,
                "sasl.jaas.config must have the form: "
                "MODULE required username=\"NAME\" password=\"PASSWORD\";");
}

static oriel_status put_option(kafka_setup *k, slice *rest) {
    slice name = take_word(rest);
    buffer unquoted = buffer_in(&k->arena);
    if (name.size == 0 || !take_mark(rest, "=") || !take_value(rest, &unquoted))
        return fail_malformed(k);
    const char *text = buffer_text(&unquoted);
    TRY(buffer_check(&unquoted, k->err));
    if (text_is(name, "username")) return kafka_setup_put(k, "sasl.username", text);
    if (text_is(name, "password")) return kafka_setup_put(k, "sasl.password", text);
    if (text_is(name, "tokenauth") && text_is(slice_of(text), "true"))
        return fail(k->err, ORIEL_MISUSE, "librdkafka cannot log in with a delegation token");
    return ORIEL_OK;
}

static oriel_status check_module(const kafka_setup *k, slice module) {
    if (slice_ends_with(module, "PlainLoginModule") || slice_ends_with(module, "ScramLoginModule"))
        return ORIEL_OK;
    if (!slice_ends_with(module, "LoginModule")) return fail_malformed(k);
    return fail(k->err, ORIEL_MISUSE,
                "sasl.jaas.config can only hold a PlainLoginModule or a ScramLoginModule; for "
                "another way to log in, give librdkafka's sasl.kerberos.* or sasl.oauthbearer.* "
                "settings instead");
}

oriel_status kafka_setup_jaas(kafka_setup *k) {
    const char *text = settings_find(&k->own, "sasl.jaas.config");
    if (!text) return ORIEL_OK;
    slice rest = slice_of(text);
    TRY(check_module(k, take_word(&rest)));
    take_word(&rest); /* "required" and its kin only matter among several modules. */
    while (!take_mark(&rest, ";") && rest.size > 0) TRY(put_option(k, &rest));
    if (rest.size > 0) return fail_malformed(k);
    if (settings_find(&k->own, "sasl.mechanism") || settings_find(&k->own, "sasl.mechanisms"))
        return ORIEL_OK;
    return fail(k->err, ORIEL_MISUSE,
                "sasl.jaas.config needs sasl.mechanism: PLAIN, SCRAM-SHA-256 or SCRAM-SHA-512");
}
