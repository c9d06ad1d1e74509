# The rest of the harness is in the tests' support library. This is built too, so that it cannot fall behind.
add_library(lowerc_fuzz_entry OBJECT entry.cpp)
target_include_directories(lowerc_fuzz_entry PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_options(lowerc_fuzz_entry PRIVATE ${LOWERC_WARNINGS})

if(LOWERC_FUZZ)
  add_executable(lowerc_fuzz pieces.cpp readers.cpp)
  target_include_directories(lowerc_fuzz PRIVATE ${PROJECT_SOURCE_DIR})
  target_compile_definitions(lowerc_fuzz PRIVATE LOWERC_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(lowerc_fuzz PRIVATE lowerc_fuzz_entry lowerc_frontends lowerc_ir ${LIBZIP_LIBRARY})
  target_link_options(lowerc_fuzz PRIVATE -fsanitize=fuzzer)
endif()
