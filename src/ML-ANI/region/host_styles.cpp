#include "region/host_styles.h"

#include <cstdlib>
#include <new>

namespace ani::region {

bool is_listed(const std::string& name, const std::string& list) {
  return (' ' + list + ' ').find(' ' + name + ' ') != std::string::npos;
}

std::string written_by(const std::function<void(std::FILE*)>& write) {
  char* buffer = nullptr;
  std::size_t size = 0;
  std::FILE* file = open_memstream(&buffer, &size);
  if (file == nullptr) throw std::bad_alloc();
  write(file);
  std::fclose(file);
  std::string bytes(buffer, size);
  std::free(buffer);
  return bytes;
}

}  // namespace ani::region
