#pragma once

#include <vector>

#include "exchange/exchange.h"

namespace ani::glue {

// For a model whose atoms feel more than their neighbours. On one rank it gives each ghost's owner, whose
// edges serve for both. On several, it gives ghosts edges of their own.
class HopExchange : public Exchange {
 public:
  using Exchange::Exchange;

  void request_list() override;

 private:
  void evaluate(Engine& engine, const Request& request, Results& results) override;
  bool needs_ghost_edges() const;
  void widen_ghost_shell();

  std::vector<int> owners_;  // [atom]
};

}  // namespace ani::glue
