find_package(Threads REQUIRED)
find_package(pugixml REQUIRED)
find_package(CLI11 REQUIRED)
find_package(mimalloc REQUIRED)
find_package(cereal REQUIRED)

if(LOWERC_MPI)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI COMPONENTS CXX)
endif()

# libzip's own CMake package insists on its command-line tools.
find_library(LIBZIP_LIBRARY zip REQUIRED)
find_library(Z3_LIBRARY z3 REQUIRED)
find_library(BUDDY_LIBRARY NAMES libbdd.a bdd REQUIRED)

find_program(ANTLR4 antlr4 REQUIRED)
find_path(ANTLR4_INCLUDE_DIR antlr4-runtime.h PATH_SUFFIXES antlr4-runtime REQUIRED)
find_library(ANTLR4_LIBRARY NAMES libantlr4-runtime.a antlr4-runtime REQUIRED)
add_library(antlr4_runtime INTERFACE IMPORTED GLOBAL)
target_include_directories(antlr4_runtime INTERFACE ${ANTLR4_INCLUDE_DIR})
target_link_libraries(antlr4_runtime INTERFACE ${ANTLR4_LIBRARY})

# Only LLVM's Support library, and statically: loading the shared LLVM costs more than a typical run.
find_program(LLVM_CONFIG NAMES llvm-config-14 llvm-config REQUIRED)
execute_process(COMMAND ${LLVM_CONFIG} --includedir OUTPUT_VARIABLE llvm_include OUTPUT_STRIP_TRAILING_WHITESPACE)
execute_process(COMMAND ${LLVM_CONFIG} --link-static --libfiles support OUTPUT_VARIABLE llvm_libraries
                OUTPUT_STRIP_TRAILING_WHITESPACE)
separate_arguments(llvm_libraries)
add_library(llvm_support INTERFACE IMPORTED GLOBAL)
target_include_directories(llvm_support INTERFACE ${llvm_include})
target_link_libraries(llvm_support INTERFACE ${llvm_libraries} tinfo Threads::Threads ${CMAKE_DL_LIBS})
