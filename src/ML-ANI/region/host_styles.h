// What it takes to make LAMMPS's own styles work on a region.
#pragma once

#include <cstdio>
#include <functional>
#include <string>

namespace ani::region {

// Whether a name is one of a list's words.
bool is_listed(const std::string& name, const std::string& list);

// What a style's write_restart, or the like, writes.
std::string written_by(const std::function<void(std::FILE*)>& write);

}  // namespace ani::region
