# The plugin: a library that registers the package's styles, and the stub that LAMMPS loads.

file(GLOB headers CONFIGURE_DEPENDS RELATIVE ${ANI_ROOT}/src/ML-ANI ${ANI_ROOT}/src/ML-ANI/*.h)
list(TRANSFORM headers REPLACE "(.+)" "#include \"\\1\"\n")
list(JOIN headers "" includes)
file(CONFIGURE OUTPUT style_headers.h CONTENT "@includes@" @ONLY)

add_library(ani_registration OBJECT register_styles.cpp)
target_include_directories(ani_registration PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(ani_registration PUBLIC ani_styles)
target_compile_options(ani_registration PRIVATE -O1)

add_library(ani_lammps MODULE)
target_link_libraries(ani_lammps PRIVATE ani_registration ani_styles)
# lammps-ani's plugin has a class named PairANI too, whose vtable must not stand in for ours.
target_link_options(ani_lammps PRIVATE LINKER:-Bsymbolic)
ani_add_plugin(aniplugin ani_lammps)
