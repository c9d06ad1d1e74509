file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/cluster/mpi/")
lowerc_layer(lowerc_backends SEES backends SOURCES ${sources}
             WHOLE engines/explicit
             LINKS lowerc_ir ${Z3_LIBRARY} ${BUDDY_LIBRARY} cereal::cereal)
target_link_options(lowerc_backends INTERFACE LINKER:--wrap=bdd_makenode,--undefined=__wrap_bdd_makenode)

# The program loads this only under mpirun. It lies as it does once installed.
if(MPI_CXX_FOUND)
  add_library(lowerc_mpi MODULE engines/explicit/cluster/mpi/module.cpp)
  set_target_properties(lowerc_mpi PROPERTIES PREFIX "" OUTPUT_NAME lowerc-mpi
                                              LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/lowerc)
  target_include_directories(lowerc_mpi PRIVATE ${PROJECT_BINARY_DIR}/include/lowerc_backends)
  target_compile_options(lowerc_mpi PRIVATE ${LOWERC_WARNINGS})
  target_link_libraries(lowerc_mpi PRIVATE MPI::MPI_CXX)
else()
  file(REMOVE ${PROJECT_BINARY_DIR}/lib/lowerc/lowerc-mpi.so)
endif()
