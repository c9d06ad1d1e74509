file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
lowerc_layer(lowerc_passes SEES passes SOURCES ${sources}
             TOGETHER passes+data+frames+names+objects
             LINKS lowerc_ir)
