file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
lowerc_layer(lowerc_backends SEES backends SOURCES ${sources}
             TOGETHER explicit+flat+concrete+simulation+dot+ispl flavers+graphs+ocl+bsts bpa+alloy smt+induction
             LINKS lowerc_ir ${Z3_LIBRARY} ${BUDDY_LIBRARY})
