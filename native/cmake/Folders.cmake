# millrace_folder(<folder> [<library>...]) defines, from the sources under <folder>:
#   millrace_<folder>          the product's code
#   millrace_<folder>_testing  test support, from any testing/ folder
#   <folder>_test              one GoogleTest binary, from *_test.cc
# Each sees the same target of every folder declared earlier, and their libraries.

if(MILLRACE_TESTS)
  add_custom_target(tests)
endif()

function(millrace_library name sources dependencies)
  if(sources)
    add_library(${name} STATIC ${sources})
    target_link_libraries(${name} PUBLIC ${dependencies})
  else()
    add_library(${name} INTERFACE)
    target_link_libraries(${name} INTERFACE ${dependencies})
  endif()
endfunction()

function(millrace_folder folder)
  file(GLOB_RECURSE product CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" ${folder}/*.cc)
  set(tests ${product})
  list(FILTER tests INCLUDE REGEX "_test\\.cc$")
  list(FILTER product EXCLUDE REGEX "_test\\.cc$")
  set(support ${product})
  list(FILTER support INCLUDE REGEX "/testing/")
  list(FILTER product EXCLUDE REGEX "/testing/")

  set(name millrace_${folder})
  millrace_library(${name} "${product}" "${earlier_product};${ARGN}")
  set(earlier_product ${name} PARENT_SCOPE)
  if(NOT MILLRACE_TESTS)
    return()
  endif()

  millrace_library(${name}_testing "${support}" "${earlier_support};${name};GTest::gmock")
  set(earlier_support ${name}_testing PARENT_SCOPE)
  if(tests)
    add_executable(${folder}_test ${tests})
    target_link_libraries(${folder}_test PRIVATE ${name}_testing GTest::gmock_main)
    # Optimising GoogleTest's macros takes far longer than running them.
    target_compile_options(${folder}_test PRIVATE -O0)
    set_target_properties(${folder}_test PROPERTIES INTERPROCEDURAL_OPTIMIZATION OFF)
    add_test(NAME ${folder}_test COMMAND ${folder}_test --gtest_brief=1
             WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
    add_dependencies(tests ${folder}_test)
  endif()
endfunction()

# The same for a folder that later ones do not see.
function(millrace_side_folder)
  millrace_folder(${ARGV})
endfunction()
