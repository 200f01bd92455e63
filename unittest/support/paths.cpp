// The only source that holds the checkout's path, so that ccache can share all others between checkouts.
#include "support/files.h"

namespace ani::test {

std::string source_path(const std::string& name) { return ANI_SOURCE_DIR "/" + name; }
std::string build_path(const std::string& name) { return ANI_BINARY_DIR "/" + name; }

}  // namespace ani::test
