# Finds or builds the LAMMPS that will host the plugin. Leaves:
#   lammps_host      the headers and definitions to compile against
#   lammps_build     the target that builds it
#   ANI_CACHE        the folder for downloads and builds that checkouts share
#   ANI_LMP          its executable
#   HOST_<NAME>      entries of its CMake cache

ani_setting(ML_ANI_LAMMPS_BUILD "" PATH "A finished CMake build of LAMMPS: only the plugin is built")
ani_setting(ML_ANI_LAMMPS_SOURCE "" PATH "A LAMMPS source tree to build, in place of the pinned release")
ani_setting(ML_ANI_LAMMPS_VERSION 4Feb2025 STRING "The pinned release: 4Feb2025 or 4Jul2026")
ani_setting(ML_ANI_LAMMPS_PACKAGES "" STRING "Further LAMMPS packages, such as 'COLVARS MISC'")
ani_setting(ML_ANI_LAMMPS_OPTIONS "" STRING "Further CMake options for LAMMPS, such as '-DBUILD_MPI=OFF'")

include(${CMAKE_CURRENT_LIST_DIR}/lammps-version.cmake)
execute_process(COMMAND bash -c "source \"$0\" && printf %s \"$cache\"" ${ANI_ROOT}/cmake/common.sh
                OUTPUT_VARIABLE ANI_CACHE)

function(ani_lammps_source result)
  if(ML_ANI_LAMMPS_SOURCE)
    get_filename_component(source "${ML_ANI_LAMMPS_SOURCE}" ABSOLUTE)
    if(NOT EXISTS "${source}/src/lammps.h" OR NOT EXISTS "${source}/cmake/CMakeLists.txt")
      message(FATAL_ERROR "ML_ANI_LAMMPS_SOURCE must be the folder that holds LAMMPS's src/ and cmake/, not ${source}")
    endif()
  else()
    execute_process(COMMAND ${ANI_ROOT}/cmake/get-lammps ${ML_ANI_LAMMPS_VERSION} OUTPUT_VARIABLE source
                    OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  endif()
  set(${result} "${source}" PARENT_SCOPE)
endfunction()

function(ani_lammps_options result)
  set(options -G ${CMAKE_GENERATOR} -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER} -DCMAKE_BUILD_TYPE=Release
              "-DCMAKE_CXX_FLAGS_RELEASE=-O2 -DNDEBUG" -DCMAKE_BUILD_RPATH_USE_ORIGIN=ON)
  string(REGEX MATCHALL "[^ ,;]+" packages "${ML_ANI_LAMMPS_PACKAGES}")
  foreach(package ${packages})
    string(TOUPPER ${package} package)
    if(NOT IS_DIRECTORY ${source}/src/${package})
      message(FATAL_ERROR "ML_ANI_LAMMPS_PACKAGES names ${package}, but there is no such folder in ${source}/src")
    endif()
    list(APPEND options -DPKG_${package}=ON)
  endforeach()
  separate_arguments(further UNIX_COMMAND "${ML_ANI_LAMMPS_OPTIONS}")
  set(${result} ${options} ${further} PARENT_SCOPE)
endfunction()

# Each source tree and set of options has its own folder in the cache, shared by all checkouts.
function(ani_configure_lammps result)
  ani_lammps_source(source)
  ani_check_lammps_version(${source})
  ani_lammps_options(options)
  file(SHA256 ${ANI_ROOT}/cmake/lammps-packages.cmake packages)
  string(SHA256 key "${source};${options};${packages}")
  string(SUBSTRING ${key} 0 8 key)
  get_filename_component(name ${source} NAME)
  set(folder ${ANI_CACHE}/build/${name}-${key})

  file(LOCK ${folder} DIRECTORY GUARD FUNCTION)
  if(NOT EXISTS ${folder}/configured)
    message(NOTICE "Configuring LAMMPS in ${folder}")
    if(ANI_CCACHE)
      list(APPEND options -DCMAKE_CXX_COMPILER_LAUNCHER=${ANI_CCACHE})
    endif()
    file(REMOVE ${folder}/CMakeCache.txt)
    execute_process(COMMAND ${CMAKE_COMMAND} -S ${source}/cmake -B ${folder} ${options}
                            -C ${ANI_ROOT}/cmake/lammps-packages.cmake
                    OUTPUT_FILE ${folder}/configure.log COMMAND_ERROR_IS_FATAL ANY)
    file(TOUCH ${folder}/configured)
  endif()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${folder}/configured)
  set(${result} ${folder} PARENT_SCOPE)
endfunction()

# Sets host_DEFINES, host_INCLUDES and host_FLAGS. LAMMPS exports few of its settings.
function(ani_read_host_flags)
  if(EXISTS ${ANI_HOST_BUILD}/build.ninja)
    file(READ ${ANI_HOST_BUILD}/build.ninja rules)
    string(FIND "${rules}" "/src/pair.cpp.o: " start)
    string(SUBSTRING "${rules}" ${start} 50000 rules)
  else()
    file(READ ${ANI_HOST_BUILD}/CMakeFiles/lammps.dir/flags.make rules)
  endif()
  foreach(kind DEFINES INCLUDES FLAGS)
    string(REGEX MATCH "\n(  |CXX_)${kind} = ([^\n]*)" line "${rules}")
    set(host_${kind} "${CMAKE_MATCH_2}" PARENT_SCOPE)
  endforeach()
endfunction()

if(ML_ANI_LAMMPS_BUILD)
  get_filename_component(ANI_HOST_BUILD "${ML_ANI_LAMMPS_BUILD}" ABSOLUTE)
  if(NOT EXISTS ${ANI_HOST_BUILD}/styles/lmpinstalledpkgs.h)
    message(FATAL_ERROR "ML_ANI_LAMMPS_BUILD must be the folder in which CMake built LAMMPS, not ${ANI_HOST_BUILD}")
  endif()
  add_custom_target(lammps_build)
else()
  ani_configure_lammps(ANI_HOST_BUILD)
  add_custom_target(lammps_build ALL USES_TERMINAL VERBATIM COMMENT "Checking that LAMMPS is built"
                    COMMAND flock ${ANI_HOST_BUILD}/configured ${CMAKE_COMMAND} --build ${ANI_HOST_BUILD} --target lmp)
endif()

load_cache(${ANI_HOST_BUILD} READ_WITH_PREFIX HOST_ lammps_SOURCE_DIR BUILD_MPI BUILD_SHARED_LIBS LAMMPS_MACHINE
           LAMMPS_SIZES MPI_CXX_COMPILER PKG_KOKKOS PKG_PLUGIN)
get_filename_component(ANI_HOST_SOURCE ${HOST_lammps_SOURCE_DIR} DIRECTORY)
ani_check_lammps_version(${ANI_HOST_SOURCE})
if(NOT HOST_PKG_PLUGIN)
  message(FATAL_ERROR "The LAMMPS in ${ANI_HOST_BUILD} cannot load plugins. Rebuild it with -D PKG_PLUGIN=ON, "
                      "or build ML-ANI into it (docs/install.md).")
endif()
string(JOIN _ ANI_LMP ${ANI_HOST_BUILD}/lmp ${HOST_LAMMPS_MACHINE})

if(HOST_BUILD_MPI)
  set(MPI_CXX_COMPILER "${HOST_MPI_CXX_COMPILER}" CACHE FILEPATH "The MPI that LAMMPS was built with")
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI REQUIRED COMPONENTS CXX)
endif()
include(${CMAKE_CURRENT_LIST_DIR}/host.cmake)
ani_read_host_flags()
string(REGEX MATCH "-std=[a-z]+\\+\\+(2[0-9])" standard "${host_FLAGS}")
ani_describe_host(${HOST_LAMMPS_SIZES} "${HOST_BUILD_MPI}" "${CMAKE_MATCH_1}")
