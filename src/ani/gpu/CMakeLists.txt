# The stages and their scheduling. They are templates, which a back end compiles with its own compiler.

add_library(ani_gpu STATIC packed_model.cpp)
target_link_libraries(ani_gpu PUBLIC ani_engine)
