/* proto_descriptor.h - The field numbers of google/protobuf/descriptor.proto that are used here. */
#pragma once

enum { NAME_OF_ANY = 1 }; /* Of a file, message, field, oneof, enum or constant. */

enum {
    FILE_PACKAGE = 2,
    FILE_IMPORT = 3,
    FILE_MESSAGE = 4,
    FILE_ENUM = 5,
    FILE_PUBLIC_IMPORT = 10,
    FILE_SYNTAX = 12,
};

enum {
    MESSAGE_FIELD = 2,
    MESSAGE_MESSAGE = 3,
    MESSAGE_ENUM = 4,
    MESSAGE_OPTIONS = 7,
    MESSAGE_ONEOF = 8,
};

enum {
    FIELD_NUMBER = 3,
    FIELD_LABEL = 4,
    FIELD_TYPE = 5,
    FIELD_TYPE_NAME = 6,
    FIELD_DEFAULT = 7,
    FIELD_OPTIONS = 8,
    FIELD_ONEOF = 9,
    FIELD_JSON_NAME = 10,
    FIELD_PROTO3_OPTIONAL = 17,
};

enum { ENUM_CONSTANT = 2, ENUM_OPTIONS = 3, CONSTANT_NUMBER = 2 };
enum { OPTION_PACKED = 2, OPTION_ALLOW_ALIAS = 2, OPTION_MAP_ENTRY = 7, OPTION_FIELD_META = 1088 };

/* Of confluent/meta.proto. */
enum { META_PARAM = 2, PARAM_KEY = 1, PARAM_VALUE = 2 };
