file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
lowerc_layer(lowerc_frontends SEES frontends SOURCES ${sources}
             LINKS lowerc_ir lowerc_grammars pugixml::pugixml ${LIBZIP_LIBRARY})
