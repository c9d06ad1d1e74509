file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
lowerc_layer(lowerc_frontends SEES frontends SOURCES ${sources}
             WHOLE bpel/read conversation ispl littlejil session spec usage
             LINKS lowerc_ir lowerc_grammars pugixml::pugixml ${LIBZIP_LIBRARY})
