// A model's atomic charges, for fix pair and compute ani/dipole. They are evaluated only on steps that ask.
#pragma once

#include <vector>

#include "exchange/exchange.h"
#include "model/engines.h"

namespace ani::glue {

// A compute that wants the charges derives from this too.
class ChargeReader {
 public:
  virtual bool is_due() = 0;
  virtual void read(const double* charges) = 0;  // [owned atom]; every rank gets the call

 protected:
  ~ChargeReader() = default;
};

class Charges {
 public:
  Charges(LAMMPS* lmp, const Reporter& reporter, const ModelSource& model, Engines& engines,
          const ElementMap& map)
      : lmp_(lmp), reporter_(reporter), model_(model), engines_(engines), map_(map) {}

  void begin_run();
  void begin_step();

  // After a step's own evaluation. Every rank must call these.
  void serve_fixes(Exchange& exchange);
  void serve_computes(Exchange& exchange);

  // What fix pair extracts.
  int* trigger() { return &wanted_; }
  double* values();

 private:
  void evaluate(Exchange& exchange);

  LAMMPS* lmp_;
  const Reporter& reporter_;
  const ModelSource& model_;
  Engines& engines_;
  const ElementMap& map_;

  std::vector<ChargeReader*> readers_;
  int wanted_ = 0;  // the fix sets and clears it
  bool is_current_ = false;
  std::vector<double> values_;  // [owned atom], in e; 0 for a NULL type
};

}  // namespace ani::glue
