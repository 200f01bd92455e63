#include "gpu/cublas_baseline.h"

namespace ani::test {

std::optional<double> time_cublas(const std::vector<ProductShape>&) { return std::nullopt; }

}  // namespace ani::test
