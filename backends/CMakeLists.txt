file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
lowerc_layer(lowerc_backends SEES backends SOURCES ${sources} LINKS lowerc_ir ${Z3_LIBRARY})
