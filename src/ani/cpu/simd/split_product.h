// Matrix products on a matrix unit. While it makes one square of sums, the vector units finish the last.
#pragma once

#include <algorithm>
#include <vector>

#include "ani/cpu/simd/matrix.h"
#include "ani/cpu/simd/split.h"

namespace ani::cpu::HWY_NAMESPACE {

struct SplitProduct {
  Matrix<SplitSquare> weights;  // [output slice][input slice]
  List<int> inputs;             // the slices that are summed over
  List<int> outputs;            // the slices that are made
  // Each is [band][slice], and zero where a band has no use for that slice.
  Matrix<const char> has_input, has_output;
};

// Fetches a chunk's weights in their order of use, at the rate of their use, and some way ahead.
class WeightStream {
 public:
  void clear() { squares_.clear(); }

  void append(const SplitProduct& product) {
    for (const int output : product.outputs) {
      for (const int input : product.inputs) squares_.push_back(&product.weights[output][input]);
    }
  }

  // Each square will be used this many times.
  void start(int uses) {
    uses_ = uses;
    turn_ = 0;
    square_ = lead;
  }

  ANI_INLINE void advance() {
    if (square_ >= squares_.size()) return;
    constexpr int lines = sizeof(SplitSquare) / cache_line;
    const int share = (lines + uses_ - 1) / uses_, first = turn_ * share;
    prefetch_array(reinterpret_cast<const char*>(squares_[square_]) + first * cache_line,
                   std::min(share, lines - first) * std::ptrdiff_t{cache_line});
    if (++turn_ == uses_) turn_ = 0, ++square_;
  }

 private:
  static constexpr std::size_t lead = 32;  // squares: one slice of the widest layer's outputs

  std::vector<const SplitSquare*> squares_;
  std::size_t square_ = 0;
  int uses_ = 1, turn_ = 0;
};

// A row of one slice of a chunk's activations. A band is `square_side` rows.
struct SliceRow {
  int band, slice, row;

  ANI_INLINE int chunk_row() const { return band * square_side + row; }
};

// `input` is [band][position in the product's inputs]. Calls finish(where, sums) for every row of the result.
template <class Finish>
HWY_NOINLINE void multiply_split(const MatrixUnit& unit, const SplitProduct product,
                                 Matrix<SplitSquare> input, int bands, WeightStream& stream,
                                 const Finish finish) {
  Square sums;
  SliceRow waiting{0, 0, square_side};
  const auto finish_rows = [&](int count) ANI_LAMBDA {
    for (const int end = std::min(waiting.row + count, square_side); waiting.row < end; ++waiting.row)
      finish(waiting, sums.rows[waiting.row]);
  };
  const int rows_per_step = square_side / std::max(1, product.inputs.size) + 1;
  for (const int output : product.outputs) {
    for (int band = 0; band < bands; ++band) {
      const bool is_wanted = product.has_output[band][output] != 0;
      for (int step = 0; step < product.inputs.size; ++step) {
        stream.advance();
        const int slice = product.inputs[step];
        if (!is_wanted || product.has_input[band][slice] == 0) continue;
        unit.add_product(input[band][step], product.weights[output][slice]);
        finish_rows(rows_per_step);
      }
      if (!is_wanted) continue;
      finish_rows(square_side);
      unit.take_sums(sums);
      waiting = {band, output, 0};
    }
  }
  finish_rows(square_side);
}

}  // namespace ani::cpu::HWY_NAMESPACE
