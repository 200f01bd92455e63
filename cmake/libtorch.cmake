# Finds libtorch, and leaves the target `libtorch` and ANI_TORCH_LIBRARIES, its folder, if there is one.
# PyTorch's own TorchConfig.cmake is not used: it asks for the CUDA toolkit and Protobuf, which we do not need.

ani_setting(ML_ANI_TORCH AUTO STRING "For pair ani/torch: a libtorch folder, a Python with PyTorch, AUTO or OFF")

function(ani_find_libtorch)
  set(folder ${ML_ANI_TORCH})
  if(NOT IS_DIRECTORY ${folder})
    string(REGEX REPLACE "^AUTO$" python3 python ${ML_ANI_TORCH})
    # Importing torch would take seconds.
    execute_process(COMMAND ${python} -c "import importlib.util as u; print(*u.find_spec('torch').submodule_search_locations)"
                    OUTPUT_VARIABLE folder OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  endif()
  get_filename_component(folder "${folder}" ABSOLUTE BASE_DIR ${ANI_ROOT})
  set(api ${folder}/include/torch/csrc/api/include)
  if(NOT EXISTS ${api}/torch/version.h OR NOT EXISTS ${folder}/lib/libtorch.so)
    if(NOT ML_ANI_TORCH STREQUAL AUTO)
      message(WARNING "pair ani/torch is left out: ML_ANI_TORCH is ${ML_ANI_TORCH}, which is neither a folder "
                      "with lib/libtorch.so and its headers nor a Python with PyTorch")
    endif()
    return()
  endif()

  set(header ${folder}/include/torch/headeronly/version.h)  # where newer releases define it
  if(NOT EXISTS ${header})
    set(header ${api}/torch/version.h)
  endif()
  file(STRINGS ${header} version REGEX "^#define TORCH_VERSION_M(AJ|IN)OR ")
  string(REGEX MATCHALL "[0-9]+" version "${version}")
  list(JOIN version . version)
  if(version VERSION_LESS 2.8)
    message(WARNING "pair ani/torch is left out: it needs PyTorch 2.8 or later, and ${folder} holds ${version}")
    return()
  endif()
  message(STATUS "Found libtorch ${version}: ${folder}")

  # conda keeps the real files, and what they depend on, elsewhere.
  file(REAL_PATH ${folder}/lib/libtorch.so library)
  get_filename_component(libraries ${library} DIRECTORY)
  add_library(libtorch INTERFACE IMPORTED GLOBAL)
  target_include_directories(libtorch INTERFACE ${folder}/include ${api})
  # No symbol of libtorch.so is used, but loading it brings in the CUDA operators.
  set(files ${library},${libraries}/libtorch_cpu.so,${libraries}/libc10.so)
  target_link_options(libtorch INTERFACE -Wl,--push-state,--no-as-needed,${files},--pop-state,-rpath,${libraries})
  if(NOT version VERSION_EQUAL 2.8)
    target_compile_features(libtorch INTERFACE cxx_std_20)
  endif()
  set(ANI_TORCH_LIBRARIES ${libraries} PARENT_SCOPE)
endfunction()

if(ML_ANI_TORCH)
  ani_find_libtorch()
endif()
