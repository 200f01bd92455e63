# The library in src/ani, and what it depends on.

find_package(hwy CONFIG REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(BZip2 REQUIRED)
find_package(ZLIB REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)

if(EXISTS ${ANI_ROOT}/src/ani/CMakeLists.txt)
  add_subdirectory(${ANI_ROOT}/src/ani src/ani)
endif()
