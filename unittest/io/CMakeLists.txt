ani_add_test(test_io
  SOURCES scratch.cpp test_native.cpp test_neurochem.cpp test_validate.cpp
  LIBRARIES ani_io ani_test_structures nlohmann_json::nlohmann_json BZip2::BZip2)

if(CMAKE_CXX_FLAGS MATCHES "fuzzer-no-link")  # as ./fuzz configures it
  add_executable(fuzz_readers fuzz_readers.cpp scratch.cpp)
  target_link_libraries(fuzz_readers PRIVATE ani_io ani_test_structures BZip2::BZip2 -fsanitize=fuzzer)
endif()
