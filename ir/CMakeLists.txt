file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
lowerc_layer(lowerc_ir SOURCES ${sources} WHOLE . LINKS lowerc_grammars)
