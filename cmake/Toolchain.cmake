set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

find_program(CCACHE ccache)
if(CCACHE)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
endif()

# ANTLR 4.7 writes u8 literals into std::string.
add_compile_options(-fno-char8_t)

# The IR's aggregates are meant to be built from their leading or named members.
set(LOWERC_WARNINGS -Wall -Wextra -Wpedantic -Wnon-virtual-dtor -Wno-missing-field-initializers)
if(LOWERC_WERROR)
  list(APPEND LOWERC_WARNINGS -Werror)
endif()

if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  add_compile_options("SHELL:-include ${PROJECT_SOURCE_DIR}/tools/clang-prelude.h" -Wno-deprecated-declarations)
endif()

if(LOWERC_SANITIZE)
  set(CMAKE_CXX_FLAGS_RELEASE "-O0 -gline-tables-only -D_GLIBCXX_ASSERTIONS")
elseif(LOWERC_FUZZ)
  set(CMAKE_CXX_FLAGS_RELEASE "-O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS -fsanitize=fuzzer-no-link")
endif()

if(LOWERC_SANITIZE OR LOWERC_FUZZ)
  # AddressSanitizer finds most of what the checks of pointers would, and they double the time of the build.
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all
                      -fno-sanitize=alignment,function,null,object-size,pointer-overflow,vptr)
  add_link_options(-fsanitize=address,undefined)
endif()
