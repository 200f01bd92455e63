// What the parts of ani_io share.
#pragma once

#include <string>

#include "ani/io/bytes.h"
#include "ani/model.h"

namespace ani::io {

// Both give a valid model.
Model read_native(const Bytes& bytes);
Model read_neurochem(const std::string& info_path);

// The part of validate() that needs no networks. After it, Model::layout() cannot overflow.
void validate_constants(const Model& model);

// For numbers that a person may have typed. It needs valid constants.
void require_plausible_self_energies(const Model& model);

// Gives the model its name and citation if its checksum is that of a published one.
void credit_if_published(Model& model);

std::uint32_t checksum_of_bytes(const Bytes& bytes);

}  // namespace ani::io
