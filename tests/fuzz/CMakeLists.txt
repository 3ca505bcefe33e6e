# One program with every fuzz target, which only scripts/fuzz builds. libFuzzer is linked by its
# path, so that GCC can use it too.
#
# The program has its own build of arena.c, which gives each request a block, so that an overrun
# shows.

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(fuzz EXCLUDE_FROM_ALL ${sources} ../../src/base/arena.c)
target_compile_definitions(fuzz PRIVATE ARENA_HAS_EXACT_BLOCKS)
find_library(LIBFUZZER clang_rt.fuzzer-${CMAKE_SYSTEM_PROCESSOR}
  PATHS /usr/lib/llvm-14/lib/clang/*/lib/linux)
target_link_libraries(fuzz PRIVATE oriel_server $<$<BOOL:${LIBFUZZER}>:${LIBFUZZER}>)
