# An application of the installed library. The test puts the example beside this file, as pion.c and pion.cpp.
cmake_minimum_required(VERSION 3.18)
project(Pion LANGUAGES ${LANGUAGE})

find_package(Trefoil 0.1 REQUIRED ${COMPONENTS})

foreach(library trefoil static)
  add_executable(pion_${library} ${SOURCE})
  target_link_libraries(pion_${library} PRIVATE Trefoil::${library})
endforeach()
