file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
lowerc_layer(lowerc_passes SEES passes SOURCES ${sources}
             WHOLE abstract lower
             LINKS lowerc_ir)
