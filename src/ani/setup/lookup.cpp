#include "ani/setup/lookup.h"

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <filesystem>
#include <sstream>

#include "ani/error.h"
#include "ani/io/model_file.h"
#include "ani/setup/installed_potentials.h"
#include "ani/words.h"

namespace ani {
namespace {

namespace fs = std::filesystem;

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

std::string lower_case(std::string text) {
  for (char& letter : text) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return text;
}

Words search_folders(const std::string& name) {
  if (fs::path(name).has_parent_path()) return {};
  Words folders;
  std::istringstream list(environment("LAMMPS_POTENTIALS"));
  for (std::string folder; std::getline(list, folder, ':');) folders.push_back(folder);
  const std::string data = environment("XDG_DATA_HOME");
  folders.push_back((data.empty() ? environment("HOME") + "/.local/share" : data) + "/ml-ani");
  folders.push_back(installed_potentials());
  return folders;
}

constexpr const char* native_suffix = ".safetensors";

// The paper's ANI-2x and NeuroChem's ani-2x_8x.info both mean ani2x, but anir2s_water is not anir2s.
std::string download_hint(const std::string& name) {
  const std::string stem = fs::path(name).stem();
  const auto key_of = [](const std::string& text) {
    std::string key = lower_case(text);
    for (const char separator : {'-', '_'})
      key.erase(std::remove(key.begin(), key.end(), separator), key.end());
    return key;
  };
  const Words published = published_names();
  const Words keys{key_of(stem), key_of(stem.substr(0, stem.find('_')))};
  const auto found = std::find_first_of(keys.begin(), keys.end(), published.begin(), published.end());
  if (found == keys.end()) return "";
  const std::string& key = *found;
  return ". The published model is named " + key +
         " in pair_coeff, and this fetches it:\n  ml-ani download " + key + "\n";
}

std::string find_conversion(const std::string& name) {
  const std::optional<std::string> source = find_model_file(name, "");
  if (!source) {
    // People delete an export once it is converted.
    if (const auto converted = find_model_file(fs::path(name).replace_extension(native_suffix), "")) {
      return *converted;
    }
    throw Error(model_not_found(name, "") + download_hint(name));
  }
  const std::string converted = fs::path(*source).replace_extension(native_suffix);
  const std::string remedy = ":\n  ml-ani convert " + as_argument(*source) + "\n";
  std::error_code unreadable;
  if (!fs::exists(converted, unreadable)) {
    throw Error(*source + " is a PyTorch file, and there is no " + converted + " beside it. Make that once" +
                remedy);
  }
  if (!was_converted_from(converted, *source)) {
    throw Error(converted + " is stale: it was not made from " + *source + " as that is now. Make it again" +
                remedy);
  }
  return converted;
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

std::string find_native_model(const std::string& name) {
  const std::string extension = lower_case(fs::path(name).extension());
  if (extension == ".pt" || extension == ".pth") return find_conversion(name);
  if (const std::optional<std::string> path = find_model_file(name, native_suffix)) return *path;
  for (const std::string info : {".info", ".INFO"}) {
    if (!find_model_file(name, info)) continue;
    throw Error("'" + name + "' is a NeuroChem ensemble, which is named by its .info file. Write " +
                as_argument(name + info));
  }
  throw Error(model_not_found(name, native_suffix) + download_hint(name));
}

}  // namespace ani
