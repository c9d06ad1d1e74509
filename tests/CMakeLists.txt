find_package(doctest REQUIRED)
# Oracles for the tests. The product does not link them.
find_package(LibXml2 REQUIRED)
find_package(LibXslt REQUIRED)

function(lowerc_test_code target)
  # doctest's own implementation must come before any other use of its header.
  list(FILTER ARGN EXCLUDE REGEX "/main\\.cpp$")
  lowerc_group_by_folder(${target} SOURCES ${ARGN} WHOLE backends frontends tools)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
  target_compile_options(${target} PRIVATE ${LOWERC_WARNINGS})
  # To optimise the tests takes longer than to run them.
  target_compile_options(${target} PRIVATE -Og)
  target_compile_definitions(${target} PRIVATE LOWERC_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(${target} PRIVATE lowerc_driver doctest::doctest ${LIBZIP_LIBRARY})
endfunction()

# Each file is one test. One whose cases all lack the shared corpus, or a peer, is reported as skipped.
function(lowerc_test_program target)
  add_executable(${target} ${ARGN})
  lowerc_test_code(${target} ${ARGN})
  target_link_libraries(${target} PRIVATE lowerc_test_support)
  list(FILTER ARGN INCLUDE REGEX "_test\\.cpp$")
  foreach(suite ${ARGN})
    get_filename_component(name ${suite} NAME_WE)
    add_test(NAME ${name} COMMAND ${target} --source-file=*/${name}.cpp WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    set_tests_properties(${name} PROPERTIES LABELS ${target} SKIP_REGULAR_EXPRESSION "test cases: +0 ")
  endforeach()
endfunction()

file(GLOB support CONFIGURE_DEPENDS support/*.cpp fuzz/pieces.cpp fuzz/readers.cpp)
add_library(lowerc_test_support OBJECT ${support})
lowerc_test_code(lowerc_test_support ${support})
target_link_libraries(lowerc_test_support PRIVATE LibXml2::LibXml2 LibXslt::LibXslt)

# The tests that compare back ends are a program of their own, which is quick to build for a long hunt.
file(GLOB comparisons CONFIGURE_DEPENDS differential/*.cpp backends/emitters/names_test.cpp
     backends/emitters/promela_test.cpp)
lowerc_test_program(lowerc_differential ${comparisons})

file(GLOB_RECURSE suites CONFIGURE_DEPENDS *_test.cpp toy_*.cpp)
list(REMOVE_ITEM suites ${comparisons})
lowerc_test_program(lowerc_tests ${suites})

# These use the built program from outside. Debian's modules belong to the system's Python.
find_program(LOWERC_PYTHON python3 HINTS /usr/bin REQUIRED)
file(GLOB scripts CONFIGURE_DEPENDS system/*_test.py)
foreach(script ${scripts})
  get_filename_component(name ${script} NAME_WE)
  add_test(NAME system_${name} COMMAND ${LOWERC_PYTHON} -B -m unittest ${name}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/system)
  set_tests_properties(system_${name} PROPERTIES ENVIRONMENT LOWERC_BUILD=${PROJECT_BINARY_DIR} TIMEOUT 600)
endforeach()

add_subdirectory(fuzz)
