// The order here is part of the format: docs/models.md states it, and ml_ani follows it.
#include <zlib.h>

#include <iomanip>

#include "ani/io/constants_json.h"
#include "ani/io/failure.h"
#include "ani/io/formats.h"
#include "ani/io/model_file.h"

namespace ani {
namespace {

class Crc {
 public:
  std::uint32_t value() const { return static_cast<std::uint32_t>(state_); }

  void add_bytes(const void* data, std::size_t size) {
    if (size > 0) state_ = crc32_z(state_, static_cast<const Bytef*>(data), size);  // null would reset it
  }

  template <class... Values>
  void add(const Values&... values) {
    (add_one(values), ...);
  }

 private:
  void add_one(int value) { add_bytes(&value, sizeof value); }
  void add_one(float value) { add_bytes(&value, sizeof value); }
  void add_one(double value) { add_bytes(&value, sizeof value); }
  void add_one(const std::string& text) { add_bytes(text.c_str(), text.size() + 1); }
  void add_one(const Cutoff& cutoff) { add(static_cast<int>(cutoff.shape), cutoff.radius); }
  void add_one(const RepulsionPair& pair) { add(pair.strength, pair.decay, pair.power); }
  void add_one(const DispersionTerm& term) {
    add(term.cutoff);
    for (const DispersionElement& element : term.elements) add(element.radius, io::references_of(element));
    for (std::size_t index = 0; index < term.pairs.size(); ++index) {
      const DispersionPair& pair = term.pairs[index];
      add(pair.sixth, pair.eighth, pair.damping, io::c6_of(term, index));
    }
  }
  void add_one(const Layer& layer) { add(layer.inputs, layer.outputs, layer.weights, layer.biases); }

  template <class T>
  void add_one(const std::vector<T>& list) {
    add(static_cast<int>(list.size()));
    if constexpr (std::is_floating_point_v<T>)
      add_bytes(list.data(), list.size() * sizeof(T));
    else
      for (const T& item : list) add(item);
  }

  uLong state_ = 0;
};

}  // namespace

std::uint32_t checksum(const Model& model) {
  Crc crc;
  crc.add(model.elements, model.self_energies);
  crc.add(model.radial.cutoff, model.radial.eta, model.radial.shifts);
  const AngularTerm& angular = model.angular;
  crc.add(angular.cutoff, angular.eta, angular.zeta, angular.shifts, angular.sections);
  crc.add(static_cast<int>(model.repulsion.has_value()));
  if (model.repulsion) crc.add(model.repulsion->cutoff, model.repulsion->pairs);
  crc.add(static_cast<int>(model.activation));
  if (model.activation == Activation::celu) crc.add(model.celu_alpha);
  crc.add(model.members);
  if (model.dispersion) crc.add(1, *model.dispersion);
  if (model.charges) crc.add(2, model.charges->shares, model.charges->networks);
  return crc.value();
}

std::string checksum_text(std::uint32_t checksum) {
  return io::join(std::hex, std::setfill('0'), std::setw(8), checksum);
}

std::uint32_t io::checksum_of_bytes(const Bytes& bytes) {
  constexpr std::uint64_t piece_size = 1 << 16;
  Crc crc;
  for (std::uint64_t offset = 0; offset < bytes.size(); offset += piece_size) {
    const std::string piece = bytes.slice(offset, piece_size);
    crc.add_bytes(piece.data(), piece.size());
  }
  return crc.value();
}

}  // namespace ani
