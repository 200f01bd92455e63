#pragma once

#include <cstddef>
#include <cstring>
#include <numeric>

#include "ani/engine.h"
#include "ani/gpu/centre_tally.h"
#include "ani/gpu/result_stages.h"
#include "ani/gpu/transfers.h"

namespace ani::gpu {

// Where the stages put an evaluation's results. What is not requested is null.
template <class T>
struct Targets {
  Report* report = nullptr;
  double* energies = nullptr;               // [centre]
  Matrix<double> virials, member_energies;  // [component or member][centre]
  double* atom_energies = nullptr;          // [atom]
  AtomSums<T> sums;
};

// Gathers what the chunks produce into the caller's results.
template <class T, class Backend>
class Outputs {
 public:
  explicit Outputs(Backend& backend) : backend_(backend) {}

  Targets<T> start(const Neighborhood& atoms, const Request& request, const Results& results) {
    request_ = request;
    atom_count_ = atoms.atom_count;
    Targets<T> targets;
    start_totals(atoms.centre_count, targets);

    targets.atom_energies = energies_.bind(request.atom_energies, atoms, {results.atom_energies, 1}).data;
    if (request.atom_energies && atom_count_ > 0) {
      backend_.zero(targets.atom_energies, atom_count_ * sizeof(double));
    }
    targets.sums = {start(forces_, request.forces, atoms, results.forces),
                    start(virials_, request.atom_virials, atoms, results.atom_virials),
                    start(centroid_virials_, request.centroid_virials, atoms, results.centroid_virials)};
    return targets;
  }

  // Queues the last stages and the downloads, and waits for everything.
  Report finish() {
    if (totals_.groups() > 0) backend_.launch(totals_, quantities() * totals_.groups());
    staged_summary_.download(summary_.data(), summary_size());
    energies_.download();
    for (Summed* array : {&forces_, &virials_, &centroid_virials_}) {
      if (array->conversion.sums.data != nullptr)
        backend_.launch(array->conversion, array->conversion.groups());
      array->result.download();
    }
    backend_.wait();
    Report report;
    std::memcpy(&report, staged_summary_.data(), sizeof(report));
    return report;
  }

  void deliver(const Report& report, Results& results) const {
    energies_.deliver();
    for (const Summed* array : {&forces_, &virials_, &centroid_virials_}) array->result.deliver();

    clear_totals(request_, results);
    const double* next = staged_summary_.data() + report_size;
    const auto next_total = [&] {
      next += totals_.groups();
      return request_.scale * std::accumulate(next - totals_.groups(), next, 0.0);
    };
    results.energy = next_total();
    if (request_.virial) {
      for (double& component : results.virial) component = next_total();
    }
    for (double& energy : results.member_energies) energy = next_total();

    if (report.bad_atom != 0) results.status.mark_bad(static_cast<int>(~report.bad_atom));
    if (report.crowded_atom != 0) results.status.mark_crowded(static_cast<int>(~report.crowded_atom));
    if (const Word pair = ~report.collapsed_pair; report.collapsed_pair != 0) {
      results.status.mark_collapsed(static_cast<int>(pair >> 32), static_cast<int>(pair & 0xffffffff));
    }
  }

 private:
  static constexpr int report_size = sizeof(Report) / sizeof(double);

  // A per-atom array that is summed in fixed point.
  struct Summed {
    Summed(Backend& backend, int width) : width(width), sums(backend), result(backend, width) {}

    int width;
    Buffer<FixedPoint<T>, Backend> sums;
    ResultArray<Backend> result;
    ConversionStage<T> conversion{};
  };

  int virial_quantities() const { return request_.virial ? virial_size : 0; }
  int quantities() const {
    return 1 + virial_quantities() + (request_.member_energies ? request_.member_count : 0);
  }
  std::size_t summary_size() const { return report_size + quantities() * totals_.groups(); }

  void start_totals(int centres, Targets<T>& targets) {
    totals_.centre_count = centres;
    totals_.terms = {terms_.reserve(static_cast<std::size_t>(quantities()) * centres), centres};
    totals_.subtotals = summary_.zeroed(summary_size()) + report_size;
    targets.report = reinterpret_cast<Report*>(summary_.data());
    targets.energies = totals_.terms[0];
    if (request_.virial) targets.virials = totals_.terms.from(1, 0);
    if (request_.member_energies) targets.member_energies = totals_.terms.from(1 + virial_quantities(), 0);
  }

  Matrix<FixedPoint<T>> start(Summed& array, bool wanted, const Neighborhood& atoms,
                              const Strided<double>& results) {
    array.conversion = {atom_count_, request_.scale, {}, array.result.bind(wanted, atoms, results)};
    if (wanted && atom_count_ > 0) {
      array.conversion.sums = {array.sums.zeroed(static_cast<std::size_t>(atom_count_) * array.width),
                               array.width};
    }
    return array.conversion.sums;
  }

  Backend& backend_;
  Request request_;
  int atom_count_ = 0;
  TotalStage totals_{};

  Buffer<double, Backend> terms_{backend_};
  Buffer<double, Backend> summary_{backend_};  // the report, then the subtotals
  PinnedBuffer<double, Backend> staged_summary_{backend_};
  ResultArray<Backend> energies_{backend_, 1};
  Summed forces_{backend_, 3}, virials_{backend_, virial_size}, centroid_virials_{backend_, centroid_size};
};

}  // namespace ani::gpu
