# From a user's words to a model: what LAMMPS's styles and the Python module share.

add_library(ani_setup STATIC installed_potentials.cpp keywords.cpp loading.cpp lone_atoms.cpp lookup.cpp options.cpp)
target_link_libraries(ani_setup PUBLIC ani_engine ani_io PRIVATE ${CMAKE_DL_LIBS})
target_compile_options(ani_setup PRIVATE -O1)  # it is mostly messages
