set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
set(sources)
foreach(grammar Ispl JilCondition Lir Policy Props Scenario Session Usage XPath2)
  set(outputs ${generated}/${grammar}Lexer.cpp ${generated}/${grammar}Parser.cpp)
  add_custom_command(
    OUTPUT ${outputs} ${generated}/${grammar}Lexer.h ${generated}/${grammar}Parser.h
    COMMAND ${ANTLR4} -Dlanguage=Cpp -Werror -no-listener -package lowerc::grammars -o ${generated} ${grammar}.g4
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    DEPENDS ${grammar}.g4 Words.g4
    COMMENT "Generating the ${grammar} parser")
  list(APPEND sources ${outputs})
endforeach()

add_library(lowerc_grammars STATIC ${sources})
target_include_directories(lowerc_grammars SYSTEM PUBLIC ${generated})
target_link_libraries(lowerc_grammars PUBLIC antlr4_runtime)
target_compile_options(lowerc_grammars PRIVATE -w)
