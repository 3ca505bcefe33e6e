# Chooses the library's sources, and finds what they depend on as PkgConfig::DEPENDENCIES.

if(ORIEL_WITH_KAFKA AND NOT ORIEL_WITH_ROCKSDB)
  message(FATAL_ERROR "Kafka needs RocksDB, which holds the state of its partitions. "
    "Add -DORIEL_WITH_KAFKA=OFF, or leave ORIEL_WITH_ROCKSDB on.")
endif()

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} src/*.c src/*.cc)
list(FILTER library_sources EXCLUDE REGEX "^src/(cli|server)/")
set(modules gmp libmd libpcre2-8 libutf8proc libxxhash libzstd zlib)

# A part that is left out gives way to one file, whose functions refuse.
if(ORIEL_WITH_KAFKA)
  list(APPEND modules libcurl rdkafka)
  list(REMOVE_ITEM library_sources src/io/registry/without_client.c src/runtime/without_kafka.c)
else()
  list(FILTER library_sources EXCLUDE REGEX "^src/(io|runtime)/kafka")
  list(FILTER library_sources EXCLUDE REGEX "^src/io/registry/(client|remote|transport)")
endif()

if(ORIEL_WITH_ROCKSDB)
  list(APPEND modules rocksdb)
  list(REMOVE_ITEM library_sources src/io/without_rocksdb.c)
else()
  list(FILTER library_sources EXCLUDE REGEX
    "^src/io/(change_list|data_directory|database|rocks|rocks_options|session|undo_log)\\.c$")
endif()

list(SORT modules)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(DEPENDENCIES REQUIRED IMPORTED_TARGET ${modules})
