#include "ani/setup/loading.h"

#include "ani/io/model_file.h"

namespace ani {
namespace {

void keep_active_members(Model& model, const Options& options) {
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

LoadedModel load_model(const std::string& path, const Options& options) {
  LoadedModel loaded{std::make_shared<Model>(read_model(path))};
  loaded.checksum = checksum_text(checksum(*loaded.model));
  loaded.members_in_file = loaded.model->member_count();
  keep_active_members(*loaded.model, options);
  return loaded;
}

}  // namespace ani
