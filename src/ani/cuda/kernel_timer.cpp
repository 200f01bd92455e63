#include "ani/cuda/kernel_timer.h"

#include <algorithm>
#include <utility>

#include "ani/cuda/card.h"

namespace ani::cuda {

KernelTimer::~KernelTimer() {
  for (cudaEvent_t event : events_) cudaEventDestroy(event);
}

void KernelTimer::start(std::string name, cudaStream_t stream) {
  names_.push_back(std::move(name));
  record(2 * names_.size() - 2, stream);
}

void KernelTimer::stop(cudaStream_t stream) { record(2 * names_.size() - 1, stream); }

void KernelTimer::record(std::size_t event, cudaStream_t stream) {
  if (event == events_.size()) check(cudaEventCreate(&events_.emplace_back()), "create an event");
  check(cudaEventRecord(events_[event], stream), "record an event");
}

void KernelTimer::add_to_totals() {
  for (std::size_t kernel = 0; kernel < names_.size(); ++kernel) {
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, events_[2 * kernel], events_[2 * kernel + 1]), "time a kernel");
    auto total = std::find_if(totals_.begin(), totals_.end(),
                              [&](const KernelTime& time) { return time.name == names_[kernel]; });
    if (total == totals_.end()) total = totals_.insert(total, {names_[kernel]});
    total->seconds += 1e-3 * milliseconds;
  }
  names_.clear();
}

}  // namespace ani::cuda
