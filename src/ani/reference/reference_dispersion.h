#pragma once

#include "ani/model.h"
#include "ani/serial_tally.h"

namespace ani {

void add_dispersion(const DispersionTerm& term, const Neighborhood& atoms, const Request& request,
                    SerialTally& tally);

}  // namespace ani
