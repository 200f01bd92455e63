// Schedules the dispersion's stages, on a list of their own.
#pragma once

#include <cstddef>

#include "ani/gpu/dispersion_stages.h"
#include "ani/gpu/transfers.h"

namespace ani::gpu {

template <class T, class Backend>
class Dispersion {
 public:
  Dispersion(Backend& backend, const Model& model, std::size_t list_piece_bytes)
      : backend_(backend), upload_(backend, list_piece_bytes) {
    if (!model.dispersion) return;
    data_.cutoff = model.dispersion->cutoff;
    data_.element_count = model.element_count();
    data_.elements = elements_.upload_now(model.dispersion->elements);
    data_.pairs = pairs_.upload_now(model.dispersion->pairs);
  }

  bool is_wanted(const Request& request) const {
    return data_.elements != nullptr && request.wants_dispersion();
  }

  // Once for each evaluation. Ghosts get their coordination numbers on the host, which costs a wait.
  void find_coordination(const Neighborhood& atoms) {
    data_.atoms = upload_(atoms);
    data_.coordination = coordination_.zeroed(atoms.atom_count);
    data_.blends = blends_.reserve(atoms.atom_count);
    if (atoms.centre_count > 0) backend_.launch(CoordinationStage<T>{data_}, atoms.centre_count);
    if (atoms.exchange != nullptr || atoms.atom_count > atoms.owned_count) {
      staged_.download(data_.coordination, atoms.atom_count);
      backend_.wait();
      fill_ghosts(atoms, staged_.data());
      coordination_.upload(staged_.data(), atoms.atom_count);
    }
    const BlendStage<T> blend{data_};
    if (blend.groups() > 0) backend_.launch(blend, blend.groups());
  }

  // After the networks' last chunk, if there was one.
  void queue(const Request& request, const Targets<T>& targets) {
    backend_.launch(DispersionStage<T>{data_, targets, request.weight_of_dispersion(), request.scale,
                                       request.member_count, request.needs_gradients()},
                    data_.atoms.centre_count);
  }

 private:
  Backend& backend_;
  AtomUpload<Backend> upload_;
  DispersionData<T> data_;
  Buffer<DispersionElement, Backend> elements_{backend_};
  Buffer<DispersionPair, Backend> pairs_{backend_};
  Buffer<double, Backend> coordination_{backend_};
  Buffer<Blend<T>, Backend> blends_{backend_};
  PinnedBuffer<double, Backend> staged_{backend_};
};

}  // namespace ani::gpu
