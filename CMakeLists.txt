cmake_minimum_required(VERSION 3.25)
project(lowerc VERSION 0.1.0 LANGUAGES CXX)

option(LOWERC_TESTS "Build the tests" ON)
option(LOWERC_WERROR "Treat warnings as errors" OFF)
option(LOWERC_UNITY "Compile each folder as one file: much faster from scratch, slower after a small change" ON)
set(LOWERC_APART "" CACHE STRING "A regular expression for sources to compile on their own, such as those being edited")
option(LOWERC_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

include(cmake/Toolchain.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Layers.cmake)

add_subdirectory(grammars)
add_subdirectory(ir)
add_subdirectory(frontends)
add_subdirectory(passes)
add_subdirectory(backends)
add_subdirectory(tools/lowerc)

if(LOWERC_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
