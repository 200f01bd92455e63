#include "ani_model_lookup.h"

#include <cstdlib>
#include <filesystem>

#include "ani_text.h"
#include "platform.h"
#include "plugin/installed_potentials.h"

namespace ani::glue {
namespace {

namespace fs = std::filesystem;

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

Words search_folders(const std::string& name) {
  if (fs::path(name).has_parent_path()) return {};
  Words folders = LAMMPS_NS::platform::list_pathenv("LAMMPS_POTENTIALS");
  const std::string data = environment("XDG_DATA_HOME");
  folders.push_back((data.empty() ? environment("HOME") + "/.local/share" : data) + "/ml-ani");
  folders.push_back(installed_potentials());
  return folders;
}

}  // namespace

std::optional<std::string> find_model_file(const std::string& name, const std::string& suffix) {
  Words stems{name};
  for (const std::string& folder : search_folders(name)) stems.push_back(fs::path(folder) / name);
  for (const std::string& stem : stems) {
    for (const std::string& path : {stem, stem + suffix}) {
      std::error_code unreadable;
      if (fs::is_regular_file(path, unreadable)) return path;
    }
  }
  return std::nullopt;
}

std::string model_not_found(const std::string& name, const std::string& suffix) {
  std::error_code unreadable;
  if (fs::is_directory(name, unreadable)) return "model '" + name + "' is a folder. Name the model's file";
  std::string message = "cannot find model '" + name + "'";
  if (!fs::path(name).has_extension()) message += ", with or without " + suffix;
  const Words folders = search_folders(name);
  if (folders.empty()) return message + ". Check the path";
  return message + ". Looked in the working folder, " + join(folders, ", ") +
         ". Give its path, or add its folder to LAMMPS_POTENTIALS";
}

}  // namespace ani::glue
