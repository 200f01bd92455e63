#include "portable_engine.h"

#include "ani/gpu/staged_engine.h"
#include "kokkos_backend.h"

namespace ani {
namespace {

template <class Space>
std::unique_ptr<Engine> make_on(const Potential& potential, Precision precision,
                                std::optional<int> team_size) {
  using Backend = kokkos::Backend<Space>;
  gpu::MemoryLimits limits;
  int size = 64;  // about as many as an atom has neighbours; any power of two gives right results
  if (kokkos::is_host<Space>) {
    limits.chunk_bytes = (std::size_t{8} << 20) * Space().concurrency();
    size = 1;
  }
  size = team_size.value_or(size);
  if (precision == Precision::float32) {
    return std::make_unique<gpu::StagedEngine<float, Backend>>(potential, limits, size);
  }
  return std::make_unique<gpu::StagedEngine<double, Backend>>(potential, limits, size);
}

}  // namespace

std::unique_ptr<Engine> make_portable_engine(const Potential& potential, Precision precision, Memory space,
                                             std::optional<int> team_size) {
  return space == Memory::host ? make_on<Kokkos::DefaultHostExecutionSpace>(potential, precision, team_size)
                               : make_on<Kokkos::DefaultExecutionSpace>(potential, precision, team_size);
}

}  // namespace ani
