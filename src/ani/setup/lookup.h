// From a model's name to its file.
#pragma once

#include <optional>
#include <string>

namespace ani {

// A name without a folder is looked for in the working folder, LAMMPS_POTENTIALS, the downloads and the
// installed potentials. Every name is tried with and without the suffix.
std::optional<std::string> find_model_file(const std::string& name, const std::string& suffix);

// Says where that search looked.
std::string model_not_found(const std::string& name, const std::string& suffix);

// A native or NeuroChem model's file. For lammps-ani's MODEL.pt, it is the conversion beside that.
// Throws ani::Error.
std::string find_native_model(const std::string& name);

}  // namespace ani
