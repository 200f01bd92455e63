#pragma once

#include <optional>
#include <vector>

namespace ani::test {

// One element's share of a layer: for each of `batch` members, [rows][depth] x [depth][columns].
struct ProductShape {
  int rows, depth, columns, batch;
  bool shares_left;  // as members share the features
};

// Seconds that cuBLAS takes for these products in plain fp32, with no bias or activation. It is given the
// shapes, which the engine has to find on the device. Nothing in a build without cuBLAS.
std::optional<double> time_cublas(const std::vector<ProductShape>& shapes);

}  // namespace ani::test
