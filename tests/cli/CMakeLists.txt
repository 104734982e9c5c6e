find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)

# Tests run side by side, so the command's idle threads must not spin.
set(environment TREFOIL_COMMAND=$<TARGET_FILE:trefoil_command> TREFOIL_EXAMPLE=$<TARGET_FILE:example_pion>
                TREFOIL_CACHE=${PROJECT_BINARY_DIR}/test-cache OMP_WAIT_POLICY=passive)
if(TREFOIL_HAS_MPI)
    find_program(MPIEXEC_EXECUTABLE mpirun REQUIRED)
    list(APPEND environment TREFOIL_MPIRUN=${MPIEXEC_EXECUTABLE})
endif()
file(GLOB modules CONFIGURE_DEPENDS test_*.py)
if(NOT TREFOIL_HAS_HDF5)
    list(FILTER modules EXCLUDE REGEX "/test_campaign[^/]*$")
endif()

# Debian's h5py serves only the system's Python, which need not be the first on the path.
execute_process(COMMAND ${Python3_EXECUTABLE} -c "import h5py" RESULT_VARIABLE lacks_h5py ERROR_QUIET)
if(lacks_h5py AND EXISTS /usr/bin/python3)
    set(Python3_EXECUTABLE /usr/bin/python3)
endif()

foreach(module IN LISTS modules)
    get_filename_component(stem ${module} NAME_WE)
    string(REGEX REPLACE "^test_" "test_cli_" name ${stem})
    add_test(NAME ${name} COMMAND ${Python3_EXECUTABLE} -B -m unittest --verbose ${stem}
             WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 600)
endforeach()
