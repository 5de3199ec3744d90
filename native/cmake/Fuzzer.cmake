# The libFuzzer target. Instrumenting is slow, so it is built from the formats and from only those
# other sources whose headers they reach.

function(millrace_sources_reached result)
  set(pending ${ARGN})
  set(reached)
  while(pending)
    list(POP_FRONT pending file)
    if(file IN_LIST reached OR NOT EXISTS "${PROJECT_SOURCE_DIR}/${file}")
      continue()
    endif()
    list(APPEND reached ${file})
    file(STRINGS "${PROJECT_SOURCE_DIR}/${file}" headers REGEX "^#include \"")
    list(TRANSFORM headers REPLACE "^#include \"([^\"]+)\".*" "\\1")
    list(TRANSFORM headers REPLACE "\\.h$" ".cc" OUTPUT_VARIABLE sources)
    list(APPEND pending ${headers} ${sources})
  endwhile()
  list(FILTER reached INCLUDE REGEX "\\.cc$")
  set(${result} ${reached} PARENT_SCOPE)
endfunction()

file(GLOB fuzz_sources CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" fuzz/*.cc)
if(NOT MILLRACE_FUZZ)
  # Tells clang-tidy how they compile.
  add_library(decoder_fuzzer OBJECT EXCLUDE_FROM_ALL ${fuzz_sources})
  return()
endif()

file(GLOB_RECURSE format_sources CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" formats/*.cc)
list(FILTER format_sources EXCLUDE REGEX "_test\\.cc$|/testing/")
millrace_sources_reached(fuzz_sources ${fuzz_sources} ${format_sources})
add_executable(decoder_fuzzer ${fuzz_sources})
target_link_libraries(decoder_fuzzer PRIVATE Threads::Threads simdjson::simdjson)
# Some of those sources also register kernels, which never happens here and needs all the others.
target_link_options(decoder_fuzzer PRIVATE -fsanitize=fuzzer -no-pie
                    LINKER:--unresolved-symbols=ignore-all)
