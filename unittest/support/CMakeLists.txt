# What several suites share. It holds no tests.

add_library(ani_test_structures STATIC data_file.cpp random_model.cpp structure.cpp)
target_include_directories(ani_test_structures PUBLIC ${ANI_ROOT}/unittest)
target_link_libraries(ani_test_structures PUBLIC ani_engine)

add_library(ani_test_support STATIC compare.cpp)
target_link_libraries(ani_test_support PUBLIC ani_test_structures GTest::gtest)
