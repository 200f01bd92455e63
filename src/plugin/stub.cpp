// The file that LAMMPS loads. A library built for another LAMMPS would fail to load with a mangled name for
// a reason, or load and crash. So this one uses only the C interface, compares the host with the LAMMPS it
// was built for, and only then opens ANI_LIBRARY, which registers the styles.

#include <dlfcn.h>
#include <link.h>
#include <mpi.h>

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "lammpsplugin.h"
#include "library.h"
#include "lmptype.h"
#include "version.h"

namespace {

#ifdef LAMMPS_UPDATE
constexpr const char* built_version = LAMMPS_VERSION " - " LAMMPS_UPDATE;
#else
constexpr const char* built_version = LAMMPS_VERSION;
#endif

std::string compare(const std::string& what, const std::string& built_for, const std::string& host) {
  return built_for == host ? ""
                           : "\n  " + what + ": built for " + built_for + ", but this LAMMPS has " + host;
}

std::string host_version(void* lammps) {
  const auto* version = static_cast<const char*>(lammps_extract_global(lammps, "lammps_version"));
  return version != nullptr ? version : std::to_string(lammps_version(lammps));
}

// Updates of one release differ in their classes' layout, yet no call names the update. The text of the -help
// page does, in LAMMPS's constant data: "... Simulator - 22 Jul 2025 - Update 2\n".
std::string host_update(const std::string& version) {
  struct Search {
    std::string heading;
    std::string_view rest;
  } search{"Massively Parallel Simulator - " + version, {}};
  const auto look_in = [](dl_phdr_info* object, size_t, void* state) {
    auto& [heading, rest] = *static_cast<Search*>(state);
    std::vector<std::string_view> segments;
    bool is_lammps = false;
    for (int index = 0; index < object->dlpi_phnum; ++index) {
      const ElfW(Phdr)& header = object->dlpi_phdr[index];
      if (header.p_type != PT_LOAD || (header.p_flags & PF_R) == 0) continue;
      const ElfW(Addr) start = object->dlpi_addr + header.p_vaddr;
      is_lammps |= reinterpret_cast<ElfW(Addr)>(&lammps_version) - start < header.p_memsz;
      segments.emplace_back(reinterpret_cast<const char*>(start),
                            header.p_filesz);  // NOLINT(performance-no-int-to-ptr)
    }
    for (const std::string_view segment : segments) {
      const size_t place = is_lammps ? segment.find(heading) : std::string_view::npos;
      if (place != std::string_view::npos) rest = segment.substr(place + heading.size());
    }
    return static_cast<int>(is_lammps);
  };
  dl_iterate_phdr(look_in, &search);
  return std::string(search.rest.substr(0, search.rest.find('\n')));
}

std::string sizes_name(size_t bigint_bytes, size_t tagint_bytes) {
  if (bigint_bytes == 4) return "smallsmall";
  return tagint_bytes == 4 ? "smallbig" : "bigbig";
}

// Open MPI's handles are pointers, and those of MPICH and its descendants are integers.
std::string mpi_name(bool any, bool open_mpi) {
  if (!any) return "no MPI";
  return open_mpi ? "Open MPI" : "an MPI other than Open MPI";
}

std::string built_mpi() {
#if defined(MPI_STUBS)
  return mpi_name(false, false);
#elif defined(OPEN_MPI)
  return mpi_name(true, true);
#else
  return mpi_name(true, false);
#endif
}

#ifdef ANI_KOKKOS_API
std::string host_kokkos(const char* category, std::initializer_list<const char*> settings) {
  for (const char* setting : settings) {
    if (lammps_config_accelerator("KOKKOS", category, setting) != 0) return setting;
  }
  return "none";
}
#endif

std::string differences(void* lammps) {
  const std::string version = host_version(lammps);
  std::string text = compare("version", built_version, version + host_update(version));
  text +=
      compare("integer sizes", sizes_name(sizeof(LAMMPS_NS::bigint), sizeof(LAMMPS_NS::tagint)),
              sizes_name(lammps_extract_setting(lammps, "bigint"), lammps_extract_setting(lammps, "tagint")));
  text += compare(
      "MPI", built_mpi(),
      mpi_name(lammps_config_has_mpi_support() != 0, dlsym(RTLD_DEFAULT, "ompi_mpi_comm_world") != nullptr));
#ifdef ANI_KOKKOS_API
  text += compare("Kokkos back end", ANI_KOKKOS_API,
                  host_kokkos("api", {"cuda", "hip", "sycl", "openmp", "pthreads", "serial"}));
  text += compare("Kokkos precision", ANI_KOKKOS_PRECISION,
                  host_kokkos("precision", {"double", "mixed", "single"}));
  text += compare("Kokkos layout", ANI_KOKKOS_LAYOUT, host_kokkos("layout", {"legacy", "default"}));
#endif
  return text;
}

// Not an error: LAMMPS_PLUGIN_PATH also reaches runs that have no use for this plugin.
void warn(void* lammps, const std::string& message) {
  constexpr int only_a_warning = 0;
  if (lammps_extract_setting(lammps, "world_rank") == 0)
    lammps_error(lammps, only_a_warning, message.c_str());
}

}  // namespace

extern "C" void lammpsplugin_init(void* lammps, void* handle, void* register_style) {
  Dl_info self{};
  dladdr(reinterpret_cast<void*>(&warn), &self);
  const std::string not_loaded = std::string("ML-ANI: ") + self.dli_fname + " was not loaded";

  if (const std::string text = differences(lammps); !text.empty()) {
    return warn(lammps, not_loaded + ", since it was built for another LAMMPS." + text +
                            "\n  Build it again with ML_ANI_LAMMPS_BUILD set to this LAMMPS's build folder.");
  }

  std::error_code ignored;
  const auto path = std::filesystem::canonical(self.dli_fname, ignored).replace_filename(ANI_LIBRARY);
  // Never closed: `clear` may unload this stub while OpenMP, CUDA or libtorch threads live on.
  void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  void* init = library != nullptr ? dlsym(library, "lammpsplugin_init") : nullptr;
  if (init == nullptr) return warn(lammps, not_loaded + ": " + dlerror());
  reinterpret_cast<lammpsplugin_initfunc>(init)(lammps, handle, register_style);
}
