# The tests of the package that python/ assembles. An interpreter cannot load a sanitized library.
if(TREFOIL_SANITIZE OR NOT TARGET trefoil_python)
    return()
endif()

set(environment PYTHONPATH=${PROJECT_BINARY_DIR}/python TREFOIL_COMMAND=$<TARGET_FILE:trefoil_command>
                TREFOIL_CACHE=${PROJECT_BINARY_DIR}/test-cache OMP_NUM_THREADS=1)

# One interpreter for each group, since its imports take longer than most of the tests.
function(add_python_test name)
    add_test(NAME test_python_${name} COMMAND ${TREFOIL_PYTHON} -B -m unittest --verbose ${ARGN}
             WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_tests_properties(test_python_${name} PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 600)
endfunction()

add_python_test(api test_coverage test_arrays test_gauge test_operators test_measurements test_manual test_safety
                test_released)
if(TREFOIL_HAS_HDF5)
    add_python_test(results test_results test_analysis)
endif()
if(TREFOIL_HAS_MPI)
    list(APPEND environment TREFOIL_MPIRUN=${MPIEXEC_EXECUTABLE})
    add_python_test(ranks test_ranks)
endif()
