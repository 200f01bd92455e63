# Highway, nlohmann/json, bzip2 and zlib: the system's or, where it has none, a pinned release.

# ani_fetch(RESULT PACKAGE URL SHA256 DEBIAN_VERSION [DEBIAN_SHA256]): sets RESULT to the unpacked folder.
# Where the URL is out of reach, Debian's source package of the same release serves.
function(ani_fetch result package url sum debian_version)
  set(folder ${PROJECT_BINARY_DIR}/fetched/${package})
  if(NOT EXISTS ${folder}/complete)
    message(NOTICE "Fetching ${package}, since this system lacks it")
    file(REMOVE_RECURSE ${folder})
    set(archive ${folder}/upstream.tar.gz)
    file(DOWNLOAD ${url} ${archive} INACTIVITY_TIMEOUT 15 TIMEOUT 120 STATUS status)
    if(NOT status MATCHES "^0;")
      execute_process(COMMAND ${ANI_ROOT}/cmake/debian source bookworm ${debian_version} ${package}
                      WORKING_DIRECTORY ${folder})
      file(GLOB archive ${folder}/*.orig.tar.gz ${folder}/*.orig.tar.bz2)
    endif()
    set(found_sum "")
    if(archive)
      file(SHA256 ${archive} found_sum)
    endif()
    set(pinned_sums ${sum} ${ARGN})
    if(NOT found_sum IN_LIST pinned_sums)
      message(FATAL_ERROR "${package} is not installed, and ${url} is out of reach or has changed. "
                          "Install it as docs/install.md says.")
    endif()
    file(ARCHIVE_EXTRACT INPUT ${archive} DESTINATION ${folder}/tree)
    file(TOUCH ${folder}/complete)
  endif()
  file(GLOB top ${folder}/tree/*)
  set(${result} ${top} PARENT_SCOPE)
endfunction()

# ani_add_fetched(ALIAS FOLDER [SOURCE...]): a library of those sources, or of headers alone.
function(ani_add_fetched alias folder)
  string(MAKE_C_IDENTIFIER fetched_${alias} name)
  list(TRANSFORM ARGN PREPEND ${folder}/)
  if(ARGN)
    add_library(${name} STATIC ${ARGN})
    target_include_directories(${name} PRIVATE ${folder})
  else()
    add_library(${name} INTERFACE)
  endif()
  target_include_directories(${name} SYSTEM INTERFACE ${folder})
  add_library(${alias} ALIAS ${name})
endfunction()

find_package(hwy CONFIG QUIET)
if(NOT hwy_FOUND)
  ani_fetch(folder highway https://github.com/google/highway/archive/1.0.3.tar.gz
            566fc77315878473d9a6bd815f7de78c73734acdcb745c3dde8579560ac5440e 1.0.3-3+deb12u1)
  ani_add_fetched(hwy::hwy ${folder} hwy/aligned_allocator.cc hwy/per_target.cc hwy/targets.cc)
endif()

find_package(nlohmann_json QUIET)
if(NOT nlohmann_json_FOUND)
  ani_fetch(folder nlohmann-json3 https://github.com/nlohmann/json/archive/v3.11.2.tar.gz
            d69f9deb6a75e2580465c6c4c5111b89c4dc2fa94e3a85fcd2ffcd9a143d9273 3.11.2-2)
  ani_add_fetched(nlohmann_json::nlohmann_json ${folder}/single_include)
endif()

find_package(BZip2 QUIET)
if(NOT BZip2_FOUND)
  enable_language(C)
  ani_fetch(folder bzip2 https://sourceware.org/pub/bzip2/bzip2-1.0.8.tar.gz
            ab5a03176ee106d3f0fa90e381da478ddae405918153cca248e682cd0c4a2269 1.0.8-5)
  ani_add_fetched(BZip2::BZip2 ${folder} blocksort.c bzlib.c compress.c crctable.c decompress.c huffman.c randtable.c)
endif()

find_package(ZLIB QUIET)
if(NOT ZLIB_FOUND)
  enable_language(C)
  ani_fetch(folder zlib https://zlib.net/fossils/zlib-1.2.13.tar.gz
            b3a24de97a8fdbc835b9833169501030b8977031bcb54b3b3ac13740f846ab30 1:1.2.13.dfsg-1
            71feb7947e3c00ef125f83b79a4e529bde31171e5babe48b391f06758d1ab0a1)
  ani_add_fetched(ZLIB::ZLIB ${folder} crc32.c)
endif()
