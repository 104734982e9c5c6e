add_executable(example_pion pion.c)
set_target_properties(example_pion PROPERTIES OUTPUT_NAME pion)
target_link_libraries(example_pion PRIVATE trefoil)
