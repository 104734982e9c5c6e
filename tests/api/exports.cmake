# Fails unless the libraries SHARED and STATIC export the functions that the folder HEADERS declares, and no others.

file(GLOB headers ${HEADERS}/*.h)
execute_process(COMMAND ${CMAKE_COMMAND} -E cat ${headers} OUTPUT_VARIABLE text)
string(REGEX MATCHALL "\nTREFOIL_API [^(]*" declared "${text}")
list(TRANSFORM declared REPLACE ".*[ *]" "")

function(require_exports library)
    execute_process(COMMAND ${NM} ${ARGN} --extern-only --defined-only --format=posix ${library}
                    OUTPUT_VARIABLE listing)
    string(REGEX MATCHALL "[^ \n]+ [A-Za-z] " exported "${listing}")
    list(TRANSFORM exported REPLACE "[ @].*" "")
    set(missing ${declared})
    list(REMOVE_ITEM missing ${exported})
    list(REMOVE_ITEM exported ${declared})
    if(missing OR exported)
        message(SEND_ERROR "${library} lacks [${missing}], and should not export [${exported}]")
    endif()
endfunction()

require_exports(${SHARED} --dynamic)
require_exports(${STATIC})
