// The keywords that say how a model is run. Failures throw ani::Error.
#pragma once

#include <optional>
#include <set>
#include <string>

#include "ani/factory.h"
#include "ani/setup/keywords.h"

namespace ani {

// The portable engine needs Kokkos, so only a style that has Kokkos can build it.
enum class EngineName { tuned, portable, reference };

// The refusals that `allow` can lift.
enum class Allowance { overlay, exclusion, elements, charge, timestep, overlap, uncoupled };

struct Options {
  Device device = Device::automatic;
  std::optional<Precision> precision;        // none is automatic
  std::optional<EnergyReference> reference;  // likewise
  std::set<Allowance> allowed;

  // For native models only.
  std::optional<int> ensemble;  // none is all
  std::optional<int> member;    // counted from 1
  EngineName engine = EngineName::tuned;
  std::optional<cuda::Path> path;  // none is automatic

  bool allows(Allowance use) const { return allowed.count(use) != 0; }
};

// The keywords of a model of any kind. They write to `options`.
Keywords common_keywords(Options& options);

// A native model's keywords, and a command's own. `advice` ends the message for an unknown one.
Options read_options(const Words& words, const Keywords& further = {}, const std::string& advice = "");

std::string allowance_name(Allowance use);

inline std::string precision_name(Precision precision) {
  return precision == Precision::float32 ? "single" : "double";
}

}  // namespace ani
