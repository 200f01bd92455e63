#include "ani/setup/installed_potentials.h"

#include <dlfcn.h>

#include <filesystem>

namespace ani {

// Builds and installs keep a link named ani-potentials beside the binary, so that a tree can be moved.
std::string installed_potentials() {
  Dl_info self{};
  dladdr(reinterpret_cast<void*>(&installed_potentials), &self);
  const bool in_library = std::string(self.dli_fname).find(".so") != std::string::npos;
  std::error_code ignored;
  const auto binary = std::filesystem::canonical(in_library ? self.dli_fname : "/proc/self/exe", ignored);
  return std::filesystem::weakly_canonical(binary.parent_path() / "ani-potentials", ignored);
}

}  // namespace ani
