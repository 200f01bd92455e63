#include "ani_model_loader.h"

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <utility>

#include "ani/io/model_file.h"
#include "ani_model_lookup.h"
#include "comm.h"

namespace ani::glue {
namespace {

namespace fs = std::filesystem;

constexpr const char* native_suffix = ".safetensors";

// The paper's ANI-2x and NeuroChem's ani-2x_8x.info both mean ani2x.
std::string download_hint(const std::string& name) {
  const std::string stem = fs::path(name).stem();
  std::string key;
  for (const unsigned char letter : stem.substr(0, stem.find('_'))) {
    if (letter != '-') key += static_cast<char>(std::tolower(letter));
  }
  const Words published = published_names();
  if (std::find(published.begin(), published.end(), key) == published.end()) return "";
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

void keep_active_members(Model& model, const AniOptions& options) {
  const int last = options.member.value_or(options.ensemble.value_or(model.member_count()));
  if (last > model.member_count()) {
    const std::string available = std::to_string(model.member_count());
    throw Error(std::string(options.member ? "'member " : "'ensemble ") + std::to_string(last) +
                "' asks for more members than the model's " + available + ". Give at most " + available);
  }
  model.members.resize(last);
  if (options.member) model.members.erase(model.members.begin(), model.members.end() - 1);
}

}  // namespace

std::string find_ani_model(const std::string& name) {
  if (fs::path(name).extension() == ".pt") return find_conversion(name);
  if (const std::optional<std::string> path = find_model_file(name, native_suffix)) return *path;
  if (find_model_file(name, ".info")) {
    throw Error("'" + name + "' is a NeuroChem ensemble, which is named by its .info file. Write " +
                as_argument(name + ".info"));
  }
  throw Error(model_not_found(name, native_suffix) + download_hint(name));
}

LoadedModel load_ani_model(LAMMPS* lmp, const std::string& path, const AniOptions& options) {
  LoadedModel loaded;
  Model model;
  std::string bytes;
  on_first_rank(lmp, [&] {
    model = read_model(path);
    loaded.checksum = checksum_text(checksum(model));
    loaded.members_in_file = model.member_count();
    keep_active_members(model, options);
    if (lmp->comm->nprocs > 1) bytes = to_native(model);
  });
  broadcast(lmp, loaded.checksum);
  MPI_Bcast(&loaded.members_in_file, 1, MPI_INT, 0, lmp->world);
  broadcast(lmp, bytes);
  on_all_ranks(lmp, [&] {
    if (lmp->comm->me != 0) model = from_native(bytes);
  });
  loaded.model = std::make_shared<const Model>(std::move(model));
  return loaded;
}

}  // namespace ani::glue
