# What several suites share. It holds no tests.

add_library(ani_test_structures STATIC data_file.cpp files.cpp paths.cpp random_model.cpp structure.cpp)
target_include_directories(ani_test_structures PUBLIC ${ANI_ROOT}/unittest)
target_link_libraries(ani_test_structures PUBLIC ani_engine)
set_property(SOURCE paths.cpp PROPERTY COMPILE_DEFINITIONS ANI_SOURCE_DIR="${ANI_ROOT}" ANI_BINARY_DIR="${PROJECT_BINARY_DIR}")

add_library(ani_test_support STATIC compare.cpp reference_case.cpp textbook.cpp)
target_link_libraries(ani_test_support PUBLIC ani_test_structures GTest::gtest PRIVATE nlohmann_json::nlohmann_json)
set_source_files_properties(reference_case.cpp PROPERTIES COMPILE_OPTIONS -O0)  # optimising the JSON library is slow
