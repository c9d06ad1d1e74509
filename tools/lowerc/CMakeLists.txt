file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/(main|allocation)\\.cpp$")
lowerc_layer(lowerc_driver SEES frontends passes backends tools SOURCES ${sources}
             LINKS lowerc_frontends lowerc_passes lowerc_backends lowerc_ir CLI11::CLI11)
target_compile_definitions(lowerc_driver PRIVATE LOWERC_VERSION="${PROJECT_VERSION}")

# The page's style sheet and script are compiled in, as string literals.
foreach(asset page.css page.js)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page/${asset})
  file(READ page/${asset} text)
  file(CONFIGURE OUTPUT generated/${asset}.inc CONTENT "R\"asset(@text@)asset\"" @ONLY)
endforeach()
target_include_directories(lowerc_driver PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)

add_executable(lowerc main.cpp allocation.cpp)
target_include_directories(lowerc PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_options(lowerc PRIVATE ${LOWERC_WARNINGS})
target_compile_definitions(lowerc PRIVATE LOWERC_VERSION="${PROJECT_VERSION}")
target_link_libraries(lowerc PRIVATE lowerc_driver)
# Models are made of small allocations, which it keeps closer together. The sanitizers bring their own allocator.
if(NOT LOWERC_SANITIZE)
  target_link_libraries(lowerc PRIVATE mimalloc)
  target_compile_definitions(lowerc PRIVATE LOWERC_MIMALLOC)
endif()
if(TARGET lowerc_mpi)
  add_dependencies(lowerc lowerc_mpi)
endif()
