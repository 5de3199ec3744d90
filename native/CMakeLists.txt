# One static library and one test binary per folder; a folder may use only those before it.
# Flags that differ between builds are in CMakePresets.json.
cmake_minimum_required(VERSION 3.22)
project(millrace LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")

# A warning that only another compiler gives must not stop a user's build.
set(reference_compiler OFF)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION MATCHES "^12\\.")
  set(reference_compiler ON)
endif()
option(MILLRACE_WERROR "Treat compiler warnings as errors" ${reference_compiler})

find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # Paths relative to the checkout let all checkouts share one cache.
  cmake_path(GET PROJECT_SOURCE_DIR PARENT_PATH checkout)
  set(CMAKE_CXX_COMPILER_LAUNCHER env "CCACHE_BASEDIR=${checkout}" CCACHE_NOHASHDIR=1 "${CCACHE}")
endif()

# Java never fuses a multiply with an add, and rows are read through pointers of many types.
add_compile_options(-Wall -Wextra -ffp-contract=off -fno-strict-aliasing -fno-omit-frame-pointer)
# No value changes, but roots, roundings and conversions can be vectorized.
add_compile_options(-fno-math-errno -fno-trapping-math)
if(MILLRACE_WERROR)
  add_compile_options(-Werror)
  add_link_options(-Werror=odr)
endif()
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  add_compile_options(-march=x86-64-v2)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  add_compile_options(-Wno-restrict) # GCC bug 105329: fires on "literal" + std::string.
endif()
include_directories("${PROJECT_SOURCE_DIR}")

find_package(Threads REQUIRED)
find_package(simdjson REQUIRED)
if(simdjson_VERSION VERSION_LESS 3)
  message(FATAL_ERROR "simdjson 3 or later is needed, and ${simdjson_DIR} has ${simdjson_VERSION}. "
                      "Install a later one, name its prefix in CMAKE_PREFIX_PATH and delete build/.")
endif()
find_package(PCRE2 MODULE REQUIRED)
find_package(Libcrypto MODULE REQUIRED)
find_package(RocksDB MODULE REQUIRED)
find_package(Parquet MODULE REQUIRED)
find_package(JniHeaders MODULE REQUIRED)
find_package(GTest CONFIG QUIET)
if(TARGET GTest::gmock)
  set(MILLRACE_TESTS ON)
  enable_testing()
endif()

include(Folders)
millrace_folder(core Threads::Threads simdjson::simdjson)
millrace_folder(functions PCRE2::8BIT Libcrypto::Libcrypto)
millrace_folder(expr)
millrace_folder(state)
millrace_side_folder(rocks RocksDB::shared)
millrace_folder(formats simdjson::simdjson)
# Parquet's library exports a simdjson of another version, so ours must be looked up first.
set_property(TARGET Parquet::shared PROPERTY INTERFACE_LINK_OPTIONS
             "LINKER:--push-state,--no-as-needed,$<TARGET_FILE:simdjson::simdjson>,--pop-state")
millrace_side_folder(columnar Parquet::shared)
millrace_folder(operators)
millrace_folder(mirror)
millrace_folder(plan)
include(Fuzzer)

if(MILLRACE_TESTS)
  file(GLOB cost_sources CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" costs/*.cc)
  add_executable(kernel_costs EXCLUDE_FROM_ALL ${cost_sources})
  target_link_libraries(kernel_costs PRIVATE millrace_plan_testing)
endif()

function(millrace_jni_library name sources)
  set(exports "${PROJECT_SOURCE_DIR}/cmake/exports.map")
  add_library(${name} SHARED ${sources})
  target_link_libraries(${name} PRIVATE ${ARGN} JniHeaders::JniHeaders)
  target_link_options(${name} PRIVATE "LINKER:--version-script=${exports}" LINKER:--as-needed
                      LINKER:--no-undefined LINKER:-z,noexecstack)
  set_target_properties(${name} PROPERTIES LINK_DEPENDS "${exports}" INSTALL_RPATH "$ORIGIN"
                        BUILD_WITH_INSTALL_RPATH ON)
endfunction()

# RocksDB and Arrow each have a side library, which is loaded only when a job needs it.
file(GLOB jni_sources CONFIGURE_DEPENDS jni/*.cc)
file(GLOB rocksdb_jni_sources CONFIGURE_DEPENDS jni/rocksdb/*.cc)
file(GLOB columnar_jni_sources CONFIGURE_DEPENDS jni/columnar/*.cc)
millrace_jni_library(millrace "${jni_sources}" millrace_plan)
millrace_jni_library(millrace_rocksdb "${rocksdb_jni_sources};jni/guard.cc" millrace_rocks)
# The engine comes first, so that it supplies core/process_wide.h. Under link-time optimisation
# the linker would not see in time that it is needed.
millrace_jni_library(millrace_arrow "${columnar_jni_sources};jni/guard.cc"
                     -Wl,--no-as-needed millrace -Wl,--as-needed millrace_columnar)

# Tells the launcher where the libraries that it packs into the jar were found.
file(GENERATE OUTPUT dependencies.txt CONTENT "simdjson\t$<TARGET_FILE:simdjson::simdjson>
pcre2\t$<TARGET_FILE:PCRE2::8BIT>
ssl\t$<TARGET_FILE:Libcrypto::Libcrypto>
rocksdb\t$<TARGET_FILE:RocksDB::shared>
arrow	$<TARGET_FILE:Parquet::shared>
")
