#pragma once

#include <array>
#include <cstddef>
#include <cstring>
#include <numeric>

#include "ani/engine.h"
#include "ani/gpu/backend.h"
#include "ani/gpu/centre_tally.h"
#include "ani/gpu/result_stages.h"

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
//
// A small system's step is bound by the number of operations, so one array holds, in this order: the
// fixed-point sums, the report, the subtotals, and the per-atom results of a caller on the host. One fill
// clears its start, and one copy brings its end to the host.
template <class T, class Backend>
class Outputs {
 public:
  explicit Outputs(Backend& backend) : backend_(backend) {}

  Targets<T> start(const Neighborhood& atoms, const Request& request, const Results& results) {
    request_ = request;
    is_staged_ = atoms.memory == Memory::host;
    const auto rows = [&](bool wanted) { return wanted ? atoms.atom_count : 0; };
    arrays_ = {{{rows(request.atom_energies), 1, {results.atom_energies, 1}},
                {rows(request.forces), 3, results.forces},
                {rows(request.atom_virials), virial_size, results.atom_virials},
                {rows(request.centroid_virials), centroid_size, results.centroid_virials}}};
    stage_.totals.centre_count = atoms.centre_count;
    stage_.totals.quantities = 1 + virial_quantities() + (request.member_energies ? request.member_count : 0);
    lay_out();

    Targets<T> targets;
    start_totals(targets);
    targets.atom_energies = destination(arrays_[0]).data;
    if (!is_staged_ && arrays_[0].rows > 0)
      backend_.zero(targets.atom_energies, arrays_[0].size() * sizeof(double));
    targets.sums = {start_sums(0), start_sums(1), start_sums(2)};
    return targets;
  }

  // Queues the last stage and the download, and waits for everything.
  Report finish() {
    if (stage_.teams() > 0) backend_.launch(stage_, stage_.teams());
    staged_.download(words_.data() + report_at_, size_ - report_at_);
    backend_.wait();
    Report report;
    std::memcpy(&report, staged_.data(), sizeof(report));
    return report;
  }

  void deliver(const Report& report, Results& results) const {
    if (is_staged_) {
      for (const PerAtom& array : arrays_) deliver(array);
    }
    clear_totals(request_, results);
    const int groups = stage_.totals.groups();
    const double* next = staged_.data() + report_size;
    const auto next_total = [&] {
      next += groups;
      return request_.scale * std::accumulate(next - groups, next, 0.0);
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

  struct PerAtom {
    int rows = 0;  // none unless it is wanted
    int width = 0;
    Strided<double> callers;
    std::size_t sums_at = 0, staged_at = 0;

    std::size_t size() const { return static_cast<std::size_t>(rows) * width; }
  };

  int virial_quantities() const { return request_.virial ? virial_size : 0; }

  void lay_out() {
    size_ = 0;
    const auto take = [&](std::size_t words) { return (size_ += words) - words; };
    for (std::size_t index = 1; index < arrays_.size(); ++index) {
      arrays_[index].sums_at = take(arrays_[index].size() * FixedPoint<T>::size);
    }
    report_at_ = take(report_size + stage_.totals.teams());
    for (PerAtom& array : arrays_) array.staged_at = take(is_staged_ ? array.size() : 0);
    backend_.zero(words_.reserve(size_), arrays_[1].staged_at * sizeof(double));
  }

  void start_totals(Targets<T>& targets) {
    TotalStage& totals = stage_.totals;
    totals.terms = {terms_.reserve(static_cast<std::size_t>(totals.quantities) * totals.centre_count),
                    totals.centre_count};
    totals.subtotals = words_.data() + report_at_ + report_size;
    targets.report = reinterpret_cast<Report*>(words_.data() + report_at_);
    targets.energies = totals.terms[0];
    if (request_.virial) targets.virials = totals.terms.from(1, 0);
    if (request_.member_energies) targets.member_energies = totals.terms.from(1 + virial_quantities(), 0);
  }

  Matrix<FixedPoint<T>> start_sums(int index) {
    const PerAtom& array = arrays_[1 + index];
    auto* sums = array.rows > 0 ? reinterpret_cast<FixedPoint<T>*>(words_.data() + array.sums_at) : nullptr;
    stage_.conversions[index] = {array.rows, request_.scale, {sums, array.width}, destination(array)};
    return stage_.conversions[index].sums;
  }

  // In device memory.
  Strided<double> destination(const PerAtom& array) const {
    if (array.rows == 0) return {};
    return is_staged_ ? Strided<double>{words_.data() + array.staged_at, array.width, 1} : array.callers;
  }

  void deliver(const PerAtom& array) const {
    const double* source = staged_.data() + (array.staged_at - report_at_);
    for (int row = 0; row < array.rows; ++row) {
      for (int column = 0; column < array.width; ++column) array.callers(row, column) = *source++;
    }
  }

  Backend& backend_;
  Request request_;
  bool is_staged_ = false;
  std::array<PerAtom, 4> arrays_;  // the energies, and then those that are summed
  std::size_t report_at_ = 0, size_ = 0;
  ResultStage<T> stage_{};

  Buffer<double, Backend> terms_{backend_}, words_{backend_};
  PinnedBuffer<double, Backend> staged_{backend_};
};

}  // namespace ani::gpu
