# A libFuzzer target for each *_fuzzer.cc of fuzz/.

file(GLOB fuzz_sources CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" fuzz/*.cc)
if(NOT MILLRACE_FUZZ)
  # Tells clang-tidy how they compile.
  add_library(fuzzers OBJECT EXCLUDE_FROM_ALL ${fuzz_sources})
  target_link_libraries(fuzzers PRIVATE Parquet::shared)
  return()
endif()

# Most of their code is loops over rows, which no target reaches and which are slow to optimise.
target_compile_options(millrace_functions PRIVATE -O0)
target_compile_options(millrace_operators PRIVATE -O0)

set(fuzz_targets ${fuzz_sources})
list(FILTER fuzz_targets INCLUDE REGEX "_fuzzer\\.cc$")
list(FILTER fuzz_sources EXCLUDE REGEX "_fuzzer\\.cc$")
add_library(fuzz_support STATIC ${fuzz_sources} state/testing/fake_tier.cc)
add_library(columnar_support STATIC columnar/ipc/testing/messages.cc
            columnar/reading/testing/test_file.cc core/testing/text_rows.cc)
target_link_libraries(columnar_support PUBLIC millrace_columnar)
foreach(source IN LISTS fuzz_targets)
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  if(name MATCHES "^(fluss|parquet)_")
    target_link_libraries(${name} PRIVATE fuzz_support columnar_support)
  else()
    target_link_libraries(${name} PRIVATE fuzz_support millrace_plan)
  endif()
  target_link_options(${name} PRIVATE -fsanitize=fuzzer)
endforeach()
