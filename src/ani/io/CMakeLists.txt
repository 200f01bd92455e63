# Model files.

add_library(ani_io STATIC bytes.cpp checksum.cpp constants_json.cpp model_file.cpp native.cpp neurochem.cpp
            neurochem_network.cpp published.cpp safetensors.cpp self_energies.cpp text.cpp validate.cpp)
target_link_libraries(ani_io PUBLIC ani_terms PRIVATE nlohmann_json::nlohmann_json BZip2::BZip2 ZLIB::ZLIB)
set_source_files_properties(validate.cpp PROPERTIES COMPILE_OPTIONS -O3)  # its loop visits every weight

# The table of published models is shared with the ml-ani tool.
set(catalog_file ${ANI_ROOT}/src/python/ml_ani/published.json)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${catalog_file})
file(READ ${catalog_file} catalog)
string(JSON count LENGTH "${catalog}")
math(EXPR last "${count} - 1")
set(rows "")
foreach(index RANGE ${last})
  string(APPEND rows "{")
  foreach(field key name checksum citation)
    string(JSON value ERROR_VARIABLE is_inherited GET "${catalog}" ${index} ${field})
    if(is_inherited)  # only from an entry with no checksum, which is never credited here
      set(value "")
    endif()
    string(APPEND rows "R\"text(${value})text\", ")
  endforeach()
  string(APPEND rows "},\n")
endforeach()
file(CONFIGURE OUTPUT published_models.inc CONTENT "@rows@" @ONLY)
target_include_directories(ani_io PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
