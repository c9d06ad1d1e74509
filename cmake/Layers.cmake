# A library of one layer. It sees the headers of its own layer, `ir` and `grammars` through links in an include folder
# of its own, so that including another layer does not compile.
function(lowerc_layer target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SEES;SOURCES;LINKS")
  set(view ${PROJECT_BINARY_DIR}/include/${target})
  file(MAKE_DIRECTORY ${view})
  foreach(layer ir grammars ${arg_SEES})
    file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${layer} ${view}/${layer} SYMBOLIC)
  endforeach()
  add_library(${target} STATIC ${arg_SOURCES})
  target_include_directories(${target} PRIVATE ${view})
  target_compile_options(${target} PRIVATE ${LOWERC_WARNINGS})
  target_link_libraries(${target} PUBLIC llvm_support PRIVATE ${arg_LINKS})
endfunction()
