# The engine for edge models. `ani` does not link it: only pair ani/torch does.

add_library(ani_edge_engine STATIC atom_graph.cpp edge_engine.cpp isolated_engine.cpp trial.cpp)
target_link_libraries(ani_edge_engine PUBLIC ani_engine PRIVATE ani_setup)

add_library(ani_script_model STATIC script_errors.cpp script_model.cpp)
target_link_libraries(ani_script_model PUBLIC ani_engine PRIVATE libtorch ${CMAKE_DL_LIBS})
# Its time goes to libtorch's kernels, and optimising libtorch's headers is slow.
set_source_files_properties(script_model.cpp PROPERTIES COMPILE_OPTIONS -O0)
