// This layout is part of the restart file's format. Every number fits a double exactly.
#include "species/track.h"

namespace ani::species {

int Track::pack(double* values) const {
  const auto put = [&](std::int64_t value) { *values++ = static_cast<double>(value); };
  put(key);
  put(element);
  put(samples);
  put(origin.molecule);
  put(origin.atoms);
  put(static_cast<std::int64_t>(contacts.size()));
  for (const Contact& contact : contacts) {
    put(contact.partner);
    put(contact.depth);
  }
  return packed_size();
}

int Track::unpack(const double* values) {
  const auto take = [&] { return static_cast<std::int64_t>(*values++); };
  key = take();
  element = static_cast<int>(take());
  samples = static_cast<int>(take());
  origin = {take(), take()};
  contacts.resize(take());
  for (Contact& contact : contacts) contact = {take(), take(), 0};
  return packed_size();
}

}  // namespace ani::species
