file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
lowerc_layer(lowerc_frontends SEES frontends SOURCES ${sources}
             TOGETHER source+reading+documents+littlejil data+analysis+spec+ispl control+lowering+automaton
                      bpel+xml+usage+scenario+messages props+session+conversation trees+xslt
             LINKS lowerc_ir lowerc_grammars pugixml::pugixml ${LIBZIP_LIBRARY})
