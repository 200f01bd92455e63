# pair_style ani/torch and the exporters. It leaves build-torch/lmp.

ani_need_preparation()
if(NOT TARGET libtorch)
  ani_skip("the whole suite" "the build has no libtorch")
  return()
endif()

add_library(custom_operators MODULE EXCLUDE_FROM_ALL custom_operators.cpp)
target_link_libraries(custom_operators PRIVATE libtorch)
target_compile_options(custom_operators PRIVATE -O0)

# The folder is one test, since its files share models that are slow to export.
ani_add_pytest(FILES . ../python/test_export.py PYTHON ${prepared} DEPENDS lmp_torch custom_operators PROPERTIES COST 100
               ENVIRONMENT PYTHONPATH=${ANI_ROOT}/src/python OMP_NUM_THREADS=1 PYTEST_ADDOPTS=--disable-warnings
                           TORCHANI_NO_WARN_EXTENSIONS=1 TORCHANI_DATA_DIR=${ANI_CACHE}/torchani WARP_CACHE_PATH=${ANI_CACHE}/warp)
