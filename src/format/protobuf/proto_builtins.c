/* proto_builtins.c - The imports that a registry knows without a reference. */
#include "format/protobuf/proto_schema.h"

/* The second and third give a path, and the start of its text. */
#define IN_PACKAGE(name) "syntax = 'proto3'; package " name ";"
#define WELL_KNOWN(file) "google/protobuf/" file ".proto", IN_PACKAGE("google.protobuf")
#define COMMON(file) "google/type/" file ".proto", IN_PACKAGE("google.type")
#define IMPORT(file) "import 'google/protobuf/" file ".proto';"
#define WRAPPER(name, type) "message " name "Value { " type " value = 1; }"

/* clang-format off */
static const struct {
    const char *path, *text;
} builtins[] = {
    {"confluent/meta.proto", IN_PACKAGE("confluent")
        "message Meta { string doc = 1; map<string, string> params = 2; repeated string tags = 3; }"},
    {"confluent/type/decimal.proto", IN_PACKAGE("confluent.type")
        "message Decimal { bytes value = 1; uint32 precision = 2; int32 scale = 3; }"},
    /* The name that Confluent's clients for other languages than Java give it. */
    {"confluent/types/decimal.proto", "import public 'confluent/type/decimal.proto';"},

    {WELL_KNOWN("any") "message Any { string type_url = 1; bytes value = 2; }"},
    /* It is imported to declare options, which are skipped. */
    {WELL_KNOWN("descriptor")},
    {WELL_KNOWN("duration") "message Duration { int64 seconds = 1; int32 nanos = 2; }"},
    {WELL_KNOWN("empty") "message Empty {}"},
    {WELL_KNOWN("field_mask") "message FieldMask { repeated string paths = 1; }"},
    {WELL_KNOWN("source_context") "message SourceContext { string file_name = 1; }"},
    {WELL_KNOWN("struct")
        "message Struct { map<string, Value> fields = 1; }"
        "message Value { oneof kind { NullValue null_value = 1; double number_value = 2;"
        "  string string_value = 3; bool bool_value = 4; Struct struct_value = 5;"
        "  ListValue list_value = 6; } }"
        "enum NullValue { NULL_VALUE = 0; }"
        "message ListValue { repeated Value values = 1; }"},
    {WELL_KNOWN("timestamp") "message Timestamp { int64 seconds = 1; int32 nanos = 2; }"},
    {WELL_KNOWN("wrappers")
        WRAPPER("Double", "double") WRAPPER("Float", "float") WRAPPER("Int64", "int64")
        WRAPPER("UInt64", "uint64") WRAPPER("Int32", "int32") WRAPPER("UInt32", "uint32")
        WRAPPER("Bool", "bool") WRAPPER("String", "string") WRAPPER("Bytes", "bytes")},

    {COMMON("calendar_period")
        "enum CalendarPeriod { CALENDAR_PERIOD_UNSPECIFIED = 0; DAY = 1; WEEK = 2; FORTNIGHT = 3;"
        "  MONTH = 4; QUARTER = 5; HALF = 6; YEAR = 7; }"},
    {COMMON("color") IMPORT("wrappers")
        "message Color { float red = 1; float green = 2; float blue = 3;"
        "  google.protobuf.FloatValue alpha = 4; }"},
    {COMMON("date") "message Date { int32 year = 1; int32 month = 2; int32 day = 3; }"},
    {COMMON("datetime") IMPORT("duration")
        "message DateTime { int32 year = 1; int32 month = 2; int32 day = 3; int32 hours = 4;"
        "  int32 minutes = 5; int32 seconds = 6; int32 nanos = 7;"
        "  oneof time_offset { google.protobuf.Duration utc_offset = 8; TimeZone time_zone = 9; } }"
        "message TimeZone { string id = 1; string version = 2; }"},
    {COMMON("dayofweek")
        "enum DayOfWeek { DAY_OF_WEEK_UNSPECIFIED = 0; MONDAY = 1; TUESDAY = 2; WEDNESDAY = 3;"
        "  THURSDAY = 4; FRIDAY = 5; SATURDAY = 6; SUNDAY = 7; }"},
    {COMMON("decimal") "message Decimal { string value = 1; }"},
    {COMMON("expr")
        "message Expr { string expression = 1; string title = 2; string description = 3;"
        "  string location = 4; }"},
    {COMMON("fraction") "message Fraction { int64 numerator = 1; int64 denominator = 2; }"},
    {COMMON("interval") IMPORT("timestamp")
        "message Interval { google.protobuf.Timestamp start_time = 1;"
        "  google.protobuf.Timestamp end_time = 2; }"},
    {COMMON("latlng") "message LatLng { double latitude = 1; double longitude = 2; }"},
    {COMMON("localized_text") "message LocalizedText { string text = 1; string language_code = 2; }"},
    {COMMON("money") "message Money { string currency_code = 1; int64 units = 2; int32 nanos = 3; }"},
    {COMMON("month")
        "enum Month { MONTH_UNSPECIFIED = 0; JANUARY = 1; FEBRUARY = 2; MARCH = 3; APRIL = 4;"
        "  MAY = 5; JUNE = 6; JULY = 7; AUGUST = 8; SEPTEMBER = 9; OCTOBER = 10; NOVEMBER = 11;"
        "  DECEMBER = 12; }"},
    {COMMON("phone_number")
        "message PhoneNumber { message ShortCode { string region_code = 1; string number = 2; }"
        "  oneof kind { string e164_number = 1; ShortCode short_code = 2; } string extension = 3; }"},
    {COMMON("postal_address")
        "message PostalAddress { int32 revision = 1; string region_code = 2;"
        "  string language_code = 3; string postal_code = 4; string sorting_code = 5;"
        "  string administrative_area = 6; string locality = 7; string sublocality = 8;"
        "  repeated string address_lines = 9; repeated string recipients = 10;"
        "  string organization = 11; }"},
    {COMMON("quaternion")
        "message Quaternion { double x = 1; double y = 2; double z = 3; double w = 4; }"},
    {COMMON("timeofday")
        "message TimeOfDay { int32 hours = 1; int32 minutes = 2; int32 seconds = 3;"
        "  int32 nanos = 4; }"},
};
/* clang-format on */

const char *proto_builtin(const char *path) {
    for (size_t i = 0; i < LENGTH(builtins); i++)
        if (strcmp(builtins[i].path, path) == 0) return builtins[i].text;
    return NULL;
}
