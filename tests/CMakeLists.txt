find_package(doctest REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp support/*.cpp)
add_executable(lowerc_tests ${sources})
# doctest's own implementation must come before any other use of its header.
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
lowerc_group_by_folder(lowerc_tests SOURCES ${sources})
target_include_directories(lowerc_tests PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_options(lowerc_tests PRIVATE ${LOWERC_WARNINGS})
target_compile_definitions(lowerc_tests PRIVATE LOWERC_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(lowerc_tests PRIVATE lowerc_driver doctest::doctest ${LIBZIP_LIBRARY})

# Each file is one test. One whose cases all lack the shared corpus, or MCMAS, is reported as skipped.
file(GLOB suites CONFIGURE_DEPENDS *_test.cpp)
foreach(suite ${suites})
  get_filename_component(name ${suite} NAME_WE)
  add_test(NAME ${name} COMMAND lowerc_tests --source-file=*/${name}.cpp WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION "test cases: +0 ")
endforeach()
