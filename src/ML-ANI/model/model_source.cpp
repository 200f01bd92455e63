#include "model/model_source.h"

#include <filesystem>

#include "citeme.h"
#include "host/queries.h"

namespace ani::glue {

void ModelSource::configure(const Words& words, const Keywords& further, const std::string& advice) {
  configure(read_options(words, further, advice));
}

void ModelSource::configure(const Options& options) {
  options_ = options;
  ++version_;
}

void ModelSource::load(const std::string& name) {
  kcal_in_units(*lmp_);  // refuses other units
  std::string path;
  on_first_rank(lmp_, [&] { path = std::filesystem::absolute(find(name)); });
  broadcast(lmp_, path);
  ++version_;
  path_ = path;
  facts_ = read(path);
}

void ModelSource::announce(const Reporter& reporter, const std::string& command,
                           const std::string& atoms) const {
  std::string text = "ML-ANI model " + facts_.name + ", checksum " + facts_.checksum + ", from " + path_ +
                     "\n  " + facts_.details;
  if (options_.reference == EnergyReference::isolated) text += ", energies relative to isolated atoms";
  text += ", cutoff " + number_text(facts_.cutoff) + " angstrom\n  " + atoms;
  for (const Allowance use : options_.allowed) text += "\n  allow " + allowance_name(use) + ": not checked";
  reporter.log(text);
  if (lmp_->citeme != nullptr && !facts_.citation.empty()) {
    lmp_->citeme->add(command + " command, model " + facts_.name + "\n\n" + facts_.citation + "\n\n");
  }
}

}  // namespace ani::glue
