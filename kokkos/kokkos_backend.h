// The back end that the GPU stages run on (ani/gpu/backend.h), on any Kokkos execution space.
#pragma once

#include <Kokkos_Core.hpp>
#include <exception>
#include <string>
#include <type_traits>

#include "ani/error.h"
#include "ani/gpu/backend.h"
#include "ani/gpu/portable_product.h"
#include "kokkos_team.h"

namespace ani::kokkos {

template <class Space>
inline constexpr bool is_host = std::is_same_v<typename Space::memory_space, Kokkos::HostSpace>;

template <class Stage>
struct TeamKernel {
  static constexpr int alignment = 16;

  Stage stage;
  int scratch_bytes;
  int scratch_level;

  template <class Member>
  KOKKOS_FUNCTION void operator()(const Member& member) const {
    void* scratch = member.team_scratch(scratch_level).get_shmem_aligned(scratch_bytes, alignment);
    stage(Team<Member>(member, static_cast<char*>(scratch)), member.league_rank());
  }
};

// Work is queued on the space's default instance, as LAMMPS's is.
template <class Space>
class Backend {
 public:
  explicit Backend(int team_size) : team_size_(team_size) {}

  std::string description() const { return std::string("portable, Kokkos ") + Space::name(); }
  void use_stream(void* /*stream*/) {}
  void wait() { Space().fence("ani"); }

  void* allocate(gpu::Place place, std::size_t bytes) try {
    return place == gpu::Place::device ? Kokkos::kokkos_malloc<Memory>("ani", bytes)
                                       : Kokkos::kokkos_malloc<Pinned>("ani", bytes);
  } catch (const std::exception& error) {
    throw Error("out of memory: use more ranks or GPUs, or fewer ensemble members. " +
                std::string(error.what()));
  }

  void release(gpu::Place place, void* data) {
    wait();
    place == gpu::Place::device ? Kokkos::kokkos_free<Memory>(data) : Kokkos::kokkos_free<Pinned>(data);
  }

  void upload(void* device, const void* host, std::size_t bytes) {
    Kokkos::deep_copy(Space(), view<Memory>(device, bytes), view<Kokkos::HostSpace>(host, bytes));
  }
  void download(void* host, const void* device, std::size_t bytes) {
    Kokkos::deep_copy(Space(), view<Kokkos::HostSpace>(host, bytes), view<Memory>(device, bytes));
  }
  void zero(void* device, std::size_t bytes) {
    Kokkos::deep_copy(Space(), view<Memory>(device, bytes), char{0});
  }

  template <class Stage>
  void launch(const Stage& stage, int count) {
    constexpr int fast_scratch_bytes = 16 << 10;  // every back end has this much at level 0
    const int bytes = stage.scratch_bytes();
    const TeamKernel<Stage> kernel{stage, bytes, bytes > fast_scratch_bytes ? 1 : 0};
    Kokkos::TeamPolicy<Space, Kokkos::Schedule<Kokkos::Dynamic>> policy(count, team_size_);
    policy.set_scratch_size(kernel.scratch_level, Kokkos::PerTeam(bytes + kernel.alignment));
    // Without the hint, a large functor goes through constant memory, and each launch waits for the last.
    const auto hint = Kokkos::Experimental::WorkItemProperty::HintLightWeight;
    Kokkos::parallel_for(Stage::name, Kokkos::Experimental::require(policy, hint), kernel);
  }

  template <class T>
  void multiply(const gpu::Product<T>& product) {
    gpu::launch_portable_product(*this, product);
  }

  template <class T>
  int tile_rows(int /*centres*/) const {
    return 32;
  }

 private:
  using Memory = typename Space::memory_space;
  using Pinned = std::conditional_t<is_host<Space>, Kokkos::HostSpace, Kokkos::SharedHostPinnedSpace>;

  template <class Where>
  static Kokkos::View<char*, Where, Kokkos::MemoryUnmanaged> view(const void* data, std::size_t bytes) {
    return Kokkos::View<char*, Where, Kokkos::MemoryUnmanaged>(static_cast<char*>(const_cast<void*>(data)),
                                                               bytes);
  }

  int team_size_;
};

}  // namespace ani::kokkos

namespace ani::gpu {

template <class Space>
inline constexpr bool runs_on_host<kokkos::Backend<Space>> = kokkos::is_host<Space>;

}  // namespace ani::gpu
