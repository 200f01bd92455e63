#include "ani/cuda/path_cache.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <functional>
#include <system_error>

namespace ani::cuda {
namespace {

// When the file that holds this code was written.
std::string this_build() {
  Dl_info library{};
  if (dladdr(reinterpret_cast<const void*>(&this_build), &library) == 0) return {};
  std::error_code ignored;
  return std::to_string(
      std::filesystem::last_write_time(library.dli_fname, ignored).time_since_epoch().count());
}

}  // namespace

CachedWord::CachedWord(const std::filesystem::path& folder, const std::string& topic) {
  if (folder.empty()) return;
  static const std::string build = this_build();
  std::error_code ignored;
  std::filesystem::create_directories(folder, ignored);
  file_ = folder / std::to_string(std::hash<std::string>{}(build + topic));
  descriptor_ = open(file_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  flock(descriptor_, LOCK_EX);
}

CachedWord::~CachedWord() {
  if (descriptor_ >= 0) close(descriptor_);
}

std::string CachedWord::read() const {
  std::string word(32, '\0');
  word.resize(std::max<ssize_t>(0, pread(descriptor_, word.data(), word.size(), 0)));
  return word;
}

// A word that is cut short is one that no reader knows.
void CachedWord::write(const std::string& word) const {
  if (ftruncate(descriptor_, 0) == 0 && pwrite(descriptor_, word.data(), word.size(), 0) > 0)
    fsync(descriptor_);
}

}  // namespace ani::cuda
