#include "pair_ani_torch.h"

#include <zlib.h>

#include <filesystem>
#include <fstream>
#include <numeric>
#include <sstream>

#include "ani/io/model_file.h"
#include "ani/torch/edge_engine.h"
#include "ani/torch/script_model.h"
#include "ani_model_lookup.h"
#include "atom.h"
#include "comm.h"
#include "memory.h"
#include "neigh_list.h"
#include "neighbor.h"

using namespace ani::glue;

namespace LAMMPS_NS {
namespace {

constexpr const char* suffix = ".pt";

std::string read_file(const std::string& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) throw ani::Error("cannot read " + path + ": " + utils::getsyserror());
  std::ostringstream bytes;
  bytes << file.rdbuf();
  return bytes.str();
}

std::string checksum_of(const std::string& bytes) {
  return ani::checksum_text(crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

}  // namespace

// A hybrid copies these flags before any model is known.
PairANITorch::PairANITorch(LAMMPS* lmp) : PairANIBase(lmp, "ani/torch") { ghostneigh = comm_forward = 1; }

PairANITorch::~PairANITorch() { memory->destroy(cutghost); }

CommonOptions PairANITorch::read_options(const Words& words) {
  CommonOptions options;
  Words libraries;
  std::vector<Keyword> keywords = options.keywords();
  keywords.push_back({"ops", [&](const std::string& library) { libraries.push_back(library); }});
  read_keywords(words, keywords);
  operator_libraries_ = libraries;
  return options_ = options;
}

std::string PairANITorch::find_model(const std::string& name) const {
  if (const std::optional<std::string> path = find_model_file(name, suffix)) return *path;
  throw ani::Error(model_not_found(name, suffix));
}

ModelFacts PairANITorch::load_model(const std::string& path) {
  path_ = path;
  on_first_rank(lmp, [&] { archive_ = read_file(path); });
  broadcast(lmp, archive_);
  on_all_ranks(lmp, [&] {
    for (const std::string& library : operator_libraries_) ani::load_operators(library);
    // So that a faulty model is refused by the command that names it.
    open_model({ani::EngineKind::tuned, ani::Device::cpu,
                options_.precision.value_or(ani::Precision::float32), comm->nthreads});
  });
  const std::string details = "TorchScript, " + std::to_string(traits_.hops) +
                              (traits_.hops == 1 ? " hop" : " hops") + ", in " + traits_.energy_unit;
  return {std::filesystem::path(path).stem(),
          checksum_of(archive_),
          "",
          details,
          traits_.elements,
          traits_.cutoff,
          traits_.hops};
}

std::unique_ptr<ani::Engine> PairANITorch::open_model(const ani::EngineOptions& options) {
  try {
    std::unique_ptr<ani::EdgeModel> model = ani::load_script_model(archive_, options);
    traits_ = model->traits();
    return ani::make_edge_engine(std::move(model), options.precision);
  } catch (const ani::Error& failure) {
    throw ani::Error("cannot use " + path_ + ": " + failure.what());
  }
}

ani::EngineChoice PairANITorch::create_engine(const ani::EngineOptions& options) {
  return {open_model(options), ""};
}

std::unique_ptr<ani::Engine> PairANITorch::create_reference_engine() {
  return open_model({ani::EngineKind::reference, ani::Device::cpu, ani::Precision::float64, comm->nthreads});
}

// On one rank every ghost is an image of an owned atom, whose edges serve for both.
bool PairANITorch::needs_ghost_edges() const { return model_facts().hops > 1 && comm->nprocs > 1; }

void PairANITorch::request_list() {
  if (!needs_ghost_edges()) return PairANIBase::request_list();
  neighbor->add_request(this, NeighConst::REQ_FULL | NeighConst::REQ_GHOST);
  stop_on_error([&] { widen_ghost_shell(); });
}

void PairANITorch::widen_ghost_shell() {
  if (comm->mode != Comm::SINGLE || neighbor->style == Neighbor::MULTI) {
    throw ani::Error(
        "on several ranks, a model with more than one hop needs 'comm_modify mode single' and 'neighbor SKIN "
        "bin'");
  }
  const double width = model_facts().hops * model_facts().cutoff + neighbor->skin;
  if (comm->cutghostuser >= width) return;
  comm->cutghostuser = width;
  log("ML-ANI ghost shell widened to " + number_text(width) + " angstrom, for " +
      std::to_string(model_facts().hops) + " hops");
}

double PairANITorch::init_one(int i, int j) {
  if (cutghost == nullptr) memory->create(cutghost, atom->ntypes + 1, atom->ntypes + 1, "pair:cutghost");
  return cutghost[i][j] = cutghost[j][i] = PairANIBase::init_one(i, j);
}

void PairANITorch::evaluate(const ani::Request& request, ani::Results& results) {
  ani::Neighborhood atoms = host_neighborhood();
  if (needs_ghost_edges()) atoms.centre_count += list->gnum;
  if (comm->nprocs == 1) {
    owners_.resize(atoms.atom_count);
    std::iota(owners_.begin(), owners_.end(), 0);
    comm->forward_comm(this);
    atoms.owners = owners_.data();
  }
  run_engine(atoms, request, results);
}

int PairANITorch::pack_forward_comm(int count, int* atoms, double* buffer, int, int*) {
  for (int index = 0; index < count; ++index) buffer[index] = owners_[atoms[index]];
  return count;
}

void PairANITorch::unpack_forward_comm(int count, int first, double* buffer) {
  for (int index = 0; index < count; ++index) owners_[first + index] = static_cast<int>(buffer[index]);
}

}  // namespace LAMMPS_NS
