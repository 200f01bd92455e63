// Every case in unittest/reference, against TorchANI's float64 values.

#include <algorithm>
#include <utility>

#include "ani/io/model_file.h"
#include "engine/engine_suite.h"
#include "support/data_file.h"
#include "support/reference_case.h"

namespace ani::test {
namespace {

Evaluation expected_values(const ReferenceCase& known) {
  Evaluation expected;
  expected.energy = known["energy"].front();
  std::copy_n(known["virial"].begin(), expected.virial.size(), expected.virial.begin());
  expected.member_energies = known["member_energies"];
  expected.atom_energies = known["atom_energy"];
  expected.forces = known["force"];
  expected.centroid_virials = known["centroid_virial"];
  return expected;
}

TEST_P(EngineSuite, MatchesTorchAni) {
  const std::vector<std::string> names = reference_case_names();
  ASSERT_GE(names.size(), 9U);
  std::string model_in_use;
  for (const std::string& name : names) {
    const ReferenceCase known(name);
    if (std::exchange(model_in_use, known.model_path) != known.model_path) {
      use(std::make_shared<Model>(read_model(known.model_path)));
    }
    Structure structure = read_data_file(known.data_path, model(), known.elements);
    structure.periodic = {known.boundary[0] == 'p', known.boundary[2] == 'p', known.boundary[4] == 'p'};
    Request request = everything();
    request.atom_virials = false;  // the cases do not hold them
    EXPECT_TRUE(agree(evaluate(engine(), system(structure), request), expected_values(known), precision()))
        << name;
  }
}

}  // namespace
}  // namespace ani::test
