#include "model/native_model.h"

#include "ani/charges.h"
#include "ani/io/model_file.h"
#include "ani/reference/reference_engine.h"
#include "ani/setup/loading.h"
#include "ani/setup/lookup.h"
#include "comm.h"

#ifdef ANI_KOKKOS_STYLES
#include "kokkos_styles.h"
#endif

namespace ani::glue {
namespace {

LoadedModel load_on_all_ranks(LAMMPS* lmp, const std::string& path, const Options& options) {
  LoadedModel loaded;
  std::string bytes;
  on_first_rank(lmp, [&] {
    loaded = load_model(path, options);
    if (lmp->comm->nprocs > 1) bytes = to_native(*loaded.model);
  });
  broadcast(lmp, loaded.checksum);
  MPI_Bcast(&loaded.members_in_file, 1, MPI_INT, 0, lmp->world);
  broadcast(lmp, bytes);
  on_all_ranks(lmp, [&] {
    if (lmp->comm->me != 0) loaded.model = std::make_shared<Model>(from_native(bytes));
  });
  return loaded;
}

}  // namespace

Options NativeModel::read_options(const Words& words, const Keywords& further, const std::string& advice) {
  return ani::read_options(words, further, advice);
}

std::string NativeModel::find(const std::string& name) const { return find_native_model(name); }

ModelFacts NativeModel::read(const std::string& path) {
  const LoadedModel loaded = load_on_all_ranks(lmp(), path, options());
  model_ = loaded.model;
  const int members = model_->member_count();
  std::string details = members == 1 ? "member " + std::to_string(options().member.value_or(1))
                                     : "members 1 to " + std::to_string(members);
  details += " of " + std::to_string(loaded.members_in_file);
  if (model_->repulsion) details += ", with repulsion";
  if (model_->dispersion) details += ", with dispersion";
  if (model_->charges) details += ", with charges";
  return {model_->name,
          loaded.checksum,
          model_->citation,
          details,
          model_->elements,
          model_->cutoff(),
          model_->network_cutoff(),
          1,
          members,
          model_->dispersion ? model_->dispersion->cutoff.radius : 0};
}

EngineChoice NativeModel::make_engine(const EngineOptions& options, EnergyReference reference) {
  return engine_for(Potential(model_, reference), options);
}

const ChargeTerm* NativeModel::charges() const {
  return model_ && model_->charges ? &*model_->charges : nullptr;
}

EngineChoice NativeModel::make_charge_engine(const EngineOptions& options) {
  return engine_for(Potential(charge_model(*model_)), options);
}

EngineChoice NativeModel::engine_for(const Potential& potential, const EngineOptions& options) const {
  if (this->options().engine == EngineName::portable) {
    throw Error(
        "'engine portable' needs pair_style ani/kk, in a LAMMPS with KOKKOS that is started with '-k on'. "
        "Here, use 'engine tuned' or 'engine reference'");
  }
  if (this->options().engine == EngineName::reference) return {ani::make_reference_engine(potential), ""};
  return ani::make_engine(potential, options);
}

std::unique_ptr<Engine> NativeModel::make_reference_engine(EnergyReference reference) {
  return ani::make_reference_engine(Potential(model_, reference));
}

std::size_t NativeModel::memory_bytes() const { return model_ ? model_->memory_bytes() : 0; }

std::unique_ptr<NativeModel> make_native_model(LAMMPS* lmp) {
#ifdef ANI_KOKKOS_STYLES
  if (lmp->kokkos != nullptr) return make_kokkos_model(lmp);
#endif
  return std::make_unique<NativeModel>(lmp);
}

}  // namespace ani::glue
