// Reading, writing and checking models. docs/models.md describes the formats. Failures throw ani::Error.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "ani/model.h"

namespace ani {

// Reads and validates a NeuroChem .info file or a native file.
Model read_model(const std::string& path);

// A native file's bytes, to and from a valid model.
std::string to_native(const Model& model);
Model from_native(std::string_view bytes);

// Checks the invariants of model.h and the bounds of limits.h, and that every number is finite.
void validate(const Model& model);

// zlib's CRC-32 of all that can change a result, whichever format the model came from.
std::uint32_t checksum(const Model& model);
std::string checksum_text(std::uint32_t checksum);

// Whether a native file records that `ml-ani convert` made it from the source file as that is now.
bool was_converted_from(const std::string& native_path, const std::string& source_path);

// What `ml-ani download` offers.
std::vector<std::string> published_names();

}  // namespace ani
