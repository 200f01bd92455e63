#include "exchange/spread.h"

#include <cmath>
#include <cstddef>

namespace ani::glue {

void Spread::start(int owned_count, int width) {
  members_ = 0;
  width_ = width;
  means_.assign(static_cast<std::size_t>(owned_count) * width, 0);
  spreads_.assign(owned_count, 0);
}

void Spread::add_member(const double* rows) {
  ++members_;
  for (std::size_t index = 0; index < means_.size(); ++index) {
    const double deviation = rows[index] - means_[index];
    means_[index] += deviation / members_;
    spreads_[index / width_] += deviation * (rows[index] - means_[index]);
  }
}

double* Spread::finish() {
  for (double& spread : spreads_) spread = std::sqrt(spread / members_);
  return spreads_.data();
}

}  // namespace ani::glue
