# One program, which fails each of Oriel's allocations in turn.
#
# The linker sends Oriel's calls of the allocator to failing_heap.c, and leaves shared libraries
# alone. The program has its own builds of arena.c and buffer.c, which keep no room to spare, so
# that each request is a call of the allocator.

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(allocation_test ${sources} ../../src/base/arena.c ../../src/base/buffer.c)
target_compile_definitions(allocation_test PRIVATE
  ARENA_HAS_EXACT_BLOCKS BUFFER_EXACT_BYTES=128 SQL_TESTS="${PROJECT_SOURCE_DIR}/tests/sql")
target_link_libraries(allocation_test PRIVATE oriel_core PkgConfig::CMOCKA)
foreach(name malloc calloc realloc aligned_alloc strdup strndup free getentropy)
  target_link_options(allocation_test PRIVATE LINKER:--wrap=${name})
endforeach()

add_test(NAME allocation_test COMMAND allocation_test)
set_tests_properties(allocation_test PROPERTIES LABELS allocation TIMEOUT 900)
