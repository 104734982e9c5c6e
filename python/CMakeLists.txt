# The target trefoil_python assembles the package in this folder's build folder, which can go on PYTHONPATH.
# Under pip, the component `python` adds to a wheel what is not plain source.

if(SKBUILD)
  find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)
  set(TREFOIL_PYTHON ${Python3_EXECUTABLE})
elseif(NOT TREFOIL_PYTHON)
  find_package(Python3 3.9 COMPONENTS Interpreter)
  set(modules "cffi, h5py, matplotlib, mpi4py, scipy")
  # Debian's modules serve only the system's Python, which need not be the first on the path.
  foreach(python ${Python3_EXECUTABLE} /usr/bin/python3)
    execute_process(COMMAND ${python} -c "import ${modules}" RESULT_VARIABLE failed ERROR_QUIET)
    if(NOT failed)
      set(TREFOIL_PYTHON ${python} CACHE FILEPATH "The Python that builds and tests the package")
      break()
    endif()
  endforeach()
  if(NOT TREFOIL_PYTHON)
    message(STATUS "The Python package is left out, since no Python has ${modules}")
    return()
  endif()
endif()

set(package ${CMAKE_CURRENT_BINARY_DIR}/trefoil)
set(built ${package}/_declarations.py ${package}/libtrefoil.so)
file(GLOB headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/trefoil/*.h)
file(MAKE_DIRECTORY ${package})

add_custom_command(
  OUTPUT ${package}/_declarations.py
  COMMAND ${TREFOIL_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/declare.py ${CMAKE_C_COMPILER}
          ${PROJECT_SOURCE_DIR}/include/trefoil/trefoil.h ${package}/_declarations.py
  DEPENDS declare.py ${headers}
  VERBATIM)
add_custom_command(
  OUTPUT ${package}/libtrefoil.so
  COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:trefoil> ${package}/libtrefoil.so
  DEPENDS trefoil
  VERBATIM)
add_custom_target(trefoil_python ALL
  COMMAND ${CMAKE_COMMAND} -E copy_directory ${CMAKE_CURRENT_SOURCE_DIR}/trefoil ${package}
  DEPENDS ${built}
  VERBATIM)

if(SKBUILD)
  install(FILES ${built} DESTINATION trefoil COMPONENT python)
  install(PROGRAMS $<TARGET_FILE:trefoil_command> DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT python)
endif()
