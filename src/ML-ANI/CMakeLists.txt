# The LAMMPS package. As in LAMMPS, every source here is built, and every header at the top declares a style.

file(GLOB sources CONFIGURE_DEPENDS *.cpp */*.cpp)
file(GLOB shared CONFIGURE_DEPENDS pair_ani.cpp checks/*.cpp exchange/*.cpp host/*.cpp model/*.cpp)
list(FILTER shared EXCLUDE REGEX /native_model.cpp$)
list(REMOVE_ITEM sources ${shared})

# What serves any kind of model. It brings no engine with it, so ani/torch links it too.
add_library(ani_front_end STATIC ${shared})
target_include_directories(ani_front_end PUBLIC .)
target_link_libraries(ani_front_end PUBLIC lammps_host ani_setup PRIVATE OpenMP::OpenMP_CXX)
# Only atom_rows.cpp loops over atoms on every step, and it asks for vectors itself. The rest is messages.
target_compile_options(ani_front_end PRIVATE -O1)

# The native model, and the fixes and commands.
add_library(ani_styles OBJECT ${sources})
target_link_libraries(ani_styles PUBLIC ani_front_end ani PRIVATE OpenMP::OpenMP_CXX)
target_compile_options(ani_styles PRIVATE -O2)
