#include "ani/cpu/cpu_engine.h"

#include <omp.h>

#include <algorithm>
#include <cstddef>
#include <exception>
#include <optional>
#include <utility>
#include <vector>

#include "ani/cpu/chunk_plan.h"
#include "ani/cpu/flush_denormals.h"
#include "ani/cpu/kernels.h"

#include "ani/tally.h"

namespace ani::cpu {
namespace {

SumsLayout sums_layout(const Request& request, Precision precision) {
  SumsLayout layout;
  layout.atom_virials = request.forces ? force_columns : 0;
  layout.centroid_virials = layout.atom_virials + (request.atom_virials ? virial_size : 0);
  layout.columns = layout.centroid_virials + (request.centroid_virials ? centroid_size : 0);
  layout.width =
      layout.columns * (precision == Precision::float32 ? FixedPoint<float>::size : FixedPoint<double>::size);
  return layout;
}

class CpuEngine : public Engine {
 public:
  CpuEngine(Potential potential, Precision precision, int threads, const InstructionSet& set)
      : potential_(std::move(potential)),
        precision_(precision),
        kernels_(set.make_kernels(potential_, precision, set.matrix_unit)),
        dispersion_(potential_.model().dispersion ? kernels_->make_dispersion() : nullptr),
        instruction_set_(set.matrix_unit != nullptr && precision == Precision::float32 ? set.name + " and AMX"
                                                                                       : set.name),
        threads_(std::max(1, threads)) {}

  std::string description() const override {
    const std::size_t count = threads_.size();
    return "tuned (" + instruction_set_ + ", " + std::to_string(count) +
           (count == 1 ? " thread)" : " threads)");
  }

  std::size_t memory_bytes() const override {
    std::size_t bytes = total_bytes(*kernels_, plan_, atoms_, rough_atoms_, sums_);
    for (const Thread& thread : threads_)
      bytes += bytes_of(thread.sums) + (thread.worker ? bytes_of(*thread.worker) : 0);
    return bytes + (dispersion_ ? bytes_of(*dispersion_) : 0);
  }

  void compute(const Neighborhood& neighborhood, const Request& request, Results& results) override {
    const Neighborhood atoms = neighborhood.for_cutoff(potential_.model().network_cutoff());
    require_host_memory(atoms);
    require_members(request, potential_.model().member_count());

    share_members(request, atoms.centre_count);
    plan_.make(atoms, potential_.model().element_count(), thread_count(), share_count(),
               kernels_->chunk_shape());

    const SumsLayout layout = sums_layout(request, precision_);
    atoms_.grow_to(atoms.atom_count);
    rough_atoms_.grow_to(atoms.atom_count);
    sums_.grow_to(static_cast<std::size_t>(atoms.atom_count) * layout.width);
    const Step step{atoms_.data(), rough_atoms_.data(), atoms.list, request, layout, results.atom_energies};
    std::optional<Step> dispersion_step;
    if (dispersion_ && request.wants_dispersion()) {
      dispersion_step = step;
      dispersion_step->list = neighborhood.list;
      find_coordination(neighborhood, *dispersion_step);
    }
    std::exception_ptr failure;
#pragma omp parallel num_threads(thread_count())
    {
      if (dispersion_step) {
        blend_atoms(atoms.atom_count, step);
      } else {
        load_atoms(atoms, step);
      }
      compute_chunks(step, dispersion_step, failure);
#pragma omp barrier
      if (precision_ == Precision::float32) {
        store_sums<float>(atoms.atom_count, step, results);
      } else {
        store_sums<double>(atoms.atom_count, step, results);
      }
    }
    if (failure) std::rethrow_exception(failure);
    store_totals(request, results);
  }

 private:
  struct alignas(cache_line) Thread {
    std::unique_ptr<Worker> worker;  // made by its own thread, so that its memory is near
    SumsWriter sums;
  };

  int thread_count() const { return static_cast<int>(threads_.size()); }
  int share_count() const { return static_cast<int>(shares_.size()); }

  // Few atoms are bound by reading weights, so threads then divide the members and repeat the features.
  // Per-atom energies are not in fixed point, and would depend on the order of the shares.
  void share_members(const Request& request, int centres) {
    constexpr int few_per_thread = 32;
    const bool divides = centres <= few_per_thread * thread_count() && !request.atom_energies;
    shares_.assign(divides ? std::clamp(request.member_count, 1, thread_count()) : 1, request);
    for (int index = 0; share_count() > 1 && index < share_count(); ++index) {
      const int first = request.member_count * index / share_count();
      Request& share = shares_[index];
      share.first_member += first;
      share.member_count = request.member_count * (index + 1) / share_count() - first;
      share.member_weights.resize(share.member_count);
      for (int member = 0; member < share.member_count; ++member)
        share.member_weights[member] = request.weight(first + member);
    }
  }

  // The exchange may call MPI, so it comes between parallel regions.
  void find_coordination(const Neighborhood& atoms, const Step& step) {
    double* coordination = dispersion_->start(atoms.atom_count, thread_count());
    std::exception_ptr failure;
#pragma omp parallel num_threads(thread_count())
    {
      load_atoms(atoms, step);
      share_chunks(failure, [&](Chunk& chunk) {
        if (chunk.share == 0) dispersion_->count_bonds(omp_get_thread_num(), step, chunk);
      });
    }
    if (failure) std::rethrow_exception(failure);
    fill_ghosts(atoms, coordination);
  }

  // The next five share their loops among the threads of a parallel region.

  void load_atoms(const Neighborhood& atoms, const Step& step) {
#pragma omp for schedule(static)
    for (int atom = 0; atom < atoms.atom_count; ++atom) {
      load_atom(atoms, atom, atoms_[atom], rough_atoms_[atom]);
      if (step.request.atom_energies) step.atom_energies[atom] = 0;
    }
  }

  void blend_atoms(int atom_count, const Step& step) {
    constexpr int together = 256;
#pragma omp for schedule(static)
    for (int first = 0; first < atom_count; first += together)
      dispersion_->blend(step, first, std::min(first + together, atom_count));
  }

  template <class Work>
  void share_chunks(std::exception_ptr& failure, Work work) {
    [[maybe_unused]] const FlushDenormals mode;
    const auto attempt = [&](int index) {
      try {
        work(plan_[index]);
      } catch (...) {  // no exception may leave a parallel region
#pragma omp critical(ani_cpu_failure)
        failure = std::current_exception();
      }
    };
    if (share_count() > 1) {  // a thread keeps its members, and perhaps their weights in its cache
#pragma omp for schedule(static) nowait
      for (int index = 0; index < plan_.size(); ++index) attempt(index);
      return;
    }
#pragma omp for schedule(dynamic) nowait
    for (int index = 0; index < plan_.size(); ++index) attempt(index);
  }

  void compute_chunks(const Step& step, const std::optional<Step>& dispersion_step,
                      std::exception_ptr& failure) {
    Thread& thread = threads_[omp_get_thread_num()];
    share_chunks(failure, [&](Chunk& chunk) {
      if (!thread.worker) thread.worker = kernels_->make_worker();
      thread.sums.open({sums_.data(), step.sums.width}, thread_count() == 1);
      thread.worker->compute(step, shares_[chunk.share], chunk, thread.sums);
      chunk.dispersion = 0;
      if (dispersion_step && chunk.share == 0)
        dispersion_->add(omp_get_thread_num(), *dispersion_step, chunk, thread.sums);
    });
    thread.sums.flush();
  }

  // Leaves the sums zero for the next call.
  template <class Real>
  void store_sums(int atom_count, const Step& step, const Results& results) {
    const Request& request = step.request;
#pragma omp for schedule(static) nowait
    for (int atom = 0; atom < atom_count; ++atom) {
      Fixed* sum = sums_.data() + static_cast<std::ptrdiff_t>(atom) * step.sums.width;
      const auto store = [&](const Strided<double>& output, int first, int width) {
        for (int c = 0; c < width; ++c) {
          FixedPoint<Real> fixed;
          for (int word = 0; word < fixed.size; ++word)
            fixed.words[word] = std::exchange(sum[word * step.sums.columns + first + c], 0);
          output(atom, c) = request.scale * from_fixed(fixed);
        }
      };
      if (request.forces) store(results.forces, 0, 3);
      if (request.atom_virials) store(results.atom_virials, step.sums.atom_virials, virial_size);
      if (request.centroid_virials)
        store(results.centroid_virials, step.sums.centroid_virials, centroid_size);
    }
  }

  // In chunk order, so that the bits do not depend on which thread took which.
  void store_totals(const Request& request, Results& results) {
    clear_totals(request, results);
    for (int index = 0; index < plan_.size(); ++index) {
      const Chunk& chunk = plan_[index];
      const double dispersion = request.scale * chunk.dispersion;
      results.energy += request.weight_of_dispersion() * dispersion;
      for (double& member_energy : results.member_energies) member_energy += dispersion;
      const Request& share = shares_[chunk.share];
      for (int member = 0; member < share.member_count; ++member) {
        const double energy = request.scale * chunk.member_energies[member];
        results.energy += share.weight(member) * energy;
        if (request.member_energies)
          results.member_energies[share.first_member - request.first_member + member] += energy;
      }
      for (int c = 0; c < virial_size; ++c) results.virial[c] += request.scale * chunk.virial[c];
      results.status.merge(chunk.status);
    }
  }

  Potential potential_;
  Precision precision_;
  std::unique_ptr<Kernels> kernels_;
  std::unique_ptr<DispersionKernels> dispersion_;  // or null
  std::string instruction_set_;
  std::vector<Thread> threads_;
  std::vector<Request> shares_;  // the request, for each share of its members
  ChunkPlan plan_;
  AlignedArray<Atom> atoms_;
  AlignedArray<RoughAtom> rough_atoms_;
  AlignedArray<Fixed> sums_;  // [atom][SumsLayout::width]
};

}  // namespace
}  // namespace ani::cpu

namespace ani {

std::unique_ptr<Engine> make_cpu_engine(const Potential& potential, Precision precision, int threads,
                                        const cpu::InstructionSet& set) {
  return std::make_unique<cpu::CpuEngine>(potential, precision, threads, set);
}

}  // namespace ani
