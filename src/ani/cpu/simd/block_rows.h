// Which rows of a chunk have which feature blocks. Most blocks are empty, and the first layer skips them.
#pragma once

#include <algorithm>
#include <vector>

#include "ani/cpu/simd/matrix.h"
#include "ani/model.h"

namespace ani::cpu::HWY_NAMESPACE {

// Up to this many rows, a product is bound by reading its weights, not by arithmetic.
inline constexpr int few_rows = 12;

// Feature blocks that are multiplied together, on the rows that have them.
struct BlockGroup {
  List<int> rows;
  List<int> blocks;
  List<int> strips;  // their columns, in packs
};

template <class Real>
class BlockRows {
 public:
  explicit BlockRows(const FeatureLayout& layout) : blocks_(layout.block_count()) {
    for (int index = 0; index < layout.block_count(); ++index) {
      Block& block = blocks_[index];
      block.index = index;
      block.columns = {layout.offset(index), layout.offset(index) + layout.width(index)};
      for (int column = block.columns.begin; column < block.columns.end; column += lanes<Real>) {
        block.strips.push_back(column / lanes<Real>);
      }
    }
  }

  void clear() {
    for (Block& block : blocks_) block.rows.clear();
  }

  // Rows come in order. Returns the block's first column.
  ANI_INLINE int add(int block, int row) {
    blocks_[block].rows.push_back(row);
    return blocks_[block].columns.begin;
  }

  // Blocks that most rows have run faster as one deep product, with zeros for the few rows that lack
  // them. Each other block is a group of its own, as all are for few rows: their weights are then read in
  // order.
  void group(List<int> all_rows, Matrix<Real> features) {
    common_blocks_.clear();
    common_strips_.clear();
    rare_.clear();
    for (const Block& block : blocks_) {
      const int rows = static_cast<int>(block.rows.size());
      if (rows >= common_share * all_rows.size && all_rows.size > few_rows) {
        make_common(block, all_rows.size, features);
      } else if (rows > 0) {
        rare_.push_back({block.rows, {&block.index, 1}, block.strips});
      }
    }
    common_ = {all_rows, common_blocks_, common_strips_};
  }

  List<int> rows_with(int block) const { return blocks_[block].rows; }
  const BlockGroup& common() const { return common_; }
  const std::vector<BlockGroup>& rare() const { return rare_; }

 private:
  static constexpr double common_share = 0.75;

  struct Block {
    int index = 0;
    Span columns{};
    std::vector<int> strips, rows;
  };

  void make_common(const Block& block, int rows, Matrix<Real> features) {
    auto listed = block.rows.begin();
    for (int row = 0; row < rows; ++row) {
      if (listed != block.rows.end() && *listed == row) {
        ++listed;
      } else {
        std::fill(features[row] + block.columns.begin, features[row] + block.columns.end, 0);
      }
    }
    common_blocks_.push_back(block.index);
    common_strips_.insert(common_strips_.end(), block.strips.begin(), block.strips.end());
  }

  std::vector<Block> blocks_;
  std::vector<int> common_blocks_, common_strips_;
  BlockGroup common_{{nullptr, 0}, {nullptr, 0}, {nullptr, 0}};
  std::vector<BlockGroup> rare_;
};

}  // namespace ani::cpu::HWY_NAMESPACE
