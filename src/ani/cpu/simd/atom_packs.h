// Scattered atoms, read into packs. It takes plain loads and shuffles, since many processors gather slowly.
#pragma once

#include <cstdint>
#include <type_traits>

#include "ani/cpu/kernels.h"
#include "ani/cpu/simd/compress.h"
#include "ani/vec3.h"

namespace ani::cpu::HWY_NAMESPACE {

struct AtomPack {
  Vec3<Pack<double>> position;
  TagPack tags;
};

ANI_INLINE std::uint32_t index_of(std::int64_t tag) { return static_cast<std::uint32_t>(tag); }

ANI_INLINE Vec3<Pack<double>> location(const Atom& atom) {
  return {Pack<double>(atom.x), Pack<double>(atom.y), Pack<double>(atom.z)};
}

#if HWY_TARGET == HWY_SCALAR

template <class AtomInLane>
ANI_INLINE AtomPack load_atoms(AtomInLane atom_in_lane) {
  return {location(*atom_in_lane(0)), hn::Set(Tag<std::int64_t>(), atom_in_lane(0)->tag)};
}

#else

// Two doubles from each of the atoms in lanes first, first + 2, ...
template <class D, class AtomInLane>
ANI_INLINE hn::Vec<D> load_pairs(D tag, AtomInLane atom_in_lane, int first, int offset) {
  constexpr int size = static_cast<int>(hn::MaxLanes(D()));
  if constexpr (size == 2) {
    return hn::Load(tag, reinterpret_cast<const double*>(atom_in_lane(first)) + offset);
  } else {
    const hn::Half<D> half;
    return hn::Combine(tag, load_pairs(half, atom_in_lane, first + size / 2, offset),
                       load_pairs(half, atom_in_lane, first, offset));
  }
}

template <class AtomInLane>
ANI_INLINE AtomPack load_atoms(AtomInLane atom_in_lane) {
  using P = Pack<double>;
  const Tag<double> tag;
  const auto xy_even = load_pairs(tag, atom_in_lane, 0, 0), xy_odd = load_pairs(tag, atom_in_lane, 1, 0);
  const auto zt_even = load_pairs(tag, atom_in_lane, 0, 2), zt_odd = load_pairs(tag, atom_in_lane, 1, 2);
  return {{P(hn::InterleaveLower(tag, xy_even, xy_odd)), P(hn::InterleaveUpper(tag, xy_even, xy_odd)),
           P(hn::InterleaveLower(tag, zt_even, zt_odd))},
          hn::BitCast(Tag<std::int64_t>(), hn::InterleaveUpper(tag, zt_even, zt_odd))};
}

#endif

// Writes a pack of tags' atom indices.
ANI_INLINE void store_indices(const std::int64_t* tags, int* indices) {
  const Tag<std::uint64_t> wide;
  const hn::Rebind<std::uint32_t, Tag<std::uint64_t>> narrow;
  hn::StoreU(hn::TruncateTo(narrow, hn::LoadU(wide, reinterpret_cast<const std::uint64_t*>(tags))), narrow,
             reinterpret_cast<std::uint32_t*>(indices));
}

template <class Real>
ANI_INLINE void store_as(const Pack<double>& pack, Real* target) {
  if constexpr (std::is_same_v<Real, double>) {
    store(pack, target);
  } else {
    const hn::Rebind<Real, Tag<double>> narrow;
    hn::StoreU(hn::DemoteTo(narrow, pack.raw[0]), narrow, target);
  }
}

}  // namespace ani::cpu::HWY_NAMESPACE
