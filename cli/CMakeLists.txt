# The static archive lets the command be copied to a machine without Jansson.
find_library(JANSSON_LIBRARY NAMES libjansson.a REQUIRED)
find_path(JANSSON_INCLUDE_DIR jansson.h REQUIRED)

file(GLOB_RECURSE command_sources CONFIGURE_DEPENDS *.c)
add_executable(trefoil_command ${command_sources})
set_target_properties(trefoil_command PROPERTIES OUTPUT_NAME trefoil
                                                 RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(trefoil_command PRIVATE . ${JANSSON_INCLUDE_DIR})
target_link_libraries(trefoil_command PRIVATE trefoil_static ${JANSSON_LIBRARY} m)
if(TREFOIL_HAS_MPI)
  target_compile_definitions(trefoil_command PRIVATE TREFOIL_HAS_MPI)
  target_link_libraries(trefoil_command PRIVATE MPI::MPI_C)
endif()
