#include "model/fast_model.h"

#include <algorithm>

#include "ani/error.h"

namespace ani::glue {
namespace {

Options options_like(const Options& full) {
  Options options;
  options.device = full.device;
  options.precision = full.precision;
  options.engine = full.engine;
  if (full.path == cuda::Path::plain) options.path = full.path;  // the others may not suit this model
  return options;
}

}  // namespace

FastModel::FastModel(LAMMPS* lmp, const Reporter& reporter, const ModelSource& full, const Words& symbols,
                     const std::string& name, const std::string& last_path)
    : source_(full.make_another()), engines_(lmp, reporter, *source_) {
  source_->configure(options_like(full.options()));
  const std::string missing = failure_of([&] { source_->load(name); });
  if (!missing.empty() && (last_path.empty() || !failure_of([&] { source_->load(last_path); }).empty()))
    throw Error("keyword 'fast': " + missing);

  const Words& elements = source_->facts().elements;
  for (std::size_t index = 0; index < symbols.size(); ++index) {
    const std::string& symbol = symbols[index];
    if (symbol.empty() || symbol == "NULL" || std::count(elements.begin(), elements.end(), symbol) > 0)
      continue;
    throw Error("the fast model " + name + " has only " + join(elements) + ", and type " +
                std::to_string(index + 1) + " is " + symbol +
                ". Distil one from a structure that has every element, or map an unused type to NULL");
  }
  map_ = {symbols, elements};
}

}  // namespace ani::glue
