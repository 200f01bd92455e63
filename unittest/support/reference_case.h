// The cases in unittest/reference: a structure, a model, and TorchANI's float64 values.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace ani::test {

// In order. Those that share a model are neighbours.
std::vector<std::string> reference_case_names();

class ReferenceCase {
 public:
  explicit ReferenceCase(const std::string& name);

  // A field's numbers, row by row.
  const std::vector<double>& operator[](const std::string& field) const { return numbers_.at(field); }

  std::string data_path, model_path;
  std::string boundary;               // as LAMMPS takes it
  std::vector<std::string> elements;  // [type - 1]

 private:
  std::map<std::string, std::vector<double>> numbers_;
};

}  // namespace ani::test
