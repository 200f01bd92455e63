// Each mistake gets one error with its cause and its fix.

#include "lammps/lammps_test.h"

namespace ani::test {
namespace {

struct Mistake {
  const char* name;
  std::string script;
  std::vector<std::string> message;
};

const std::string style = waters + "pair_style @ani\n";

const Mistake mistakes[] = {
    {"UnknownKeyword",
     "pair_style @ani precison single",
     {"unknown keyword 'precison'", "device, precision, reference, allow, ensemble, member, engine"}},
    {"ModelOnTheStyleLine", "pair_style @ani ani1x", {"belongs on the pair_coeff line"}},
    {"UnknownValue", "pair_style @ani precision half", {"'half'", "auto, single, double"}},
    {"MissingValue", "pair_style @ani device", {"'device' needs a value"}},
    {"MemberZero", "pair_style @ani member 0", {"counted from 1"}},
    {"FractionalEnsemble", "pair_style @ani ensemble 2.5", {"'2.5'", "all, or a count"}},
    {"EnsembleAndMember", "pair_style @ani ensemble 2 member 1", {"contradict"}},
    {"ReferenceEngineOnAGpu", "pair_style @ani engine reference device cuda", {"CPU only"}},
    {"PortableEngineWithoutKokkos",
     waters + "pair_style ani engine portable\npair_coeff * * tiny O H O H\nrun 0",
     {"needs pair_style ani/kk"}},
    {"TooManyMembers", waters + tiny("ensemble 4"), {"'ensemble 4'", "at most 3"}},
    {"MemberPastTheEnd", waters + tiny("member 4"), {"'member 4'", "at most 3"}},
    {"OtherUnits",
     "units lj\nread_data waters.data\n" + tiny(),
     {"'units lj'", "'units real' or 'units metal'"}},
    {"UnknownElement", style + "pair_coeff * * tiny O H S H", {"unknown element 'S' for type 3", "H C N O"}},
    {"TooFewElements",
     style + "pair_coeff * * tiny O H",
     {"2 elements for 4 atom types", "pair_coeff * * tiny O H O H"}},
    {"TooManyElements", style + "pair_coeff * * tiny O H O H C", {"5 elements for 4 atom types"}},
    {"NoElementsAndNoLabels",
     style + "mass 3 40\npair_coeff * * tiny",
     {"names no elements", "pair_coeff * * tiny O H ELEMENT3 H"}},
    {"LabelsThatAreNoSymbols",
     style + "labelmap atom 1 OW 2 HW 3 O 4 H\npair_coeff * * tiny",
     {"type labels do not give them"}},
    {"OnlyNull", style + "pair_coeff * * tiny NULL NULL NULL NULL", {"every type is NULL"}},
    {"NoModel", style + "pair_coeff * *", {"no model has been named", "pair_coeff * * MODEL"}},
    {"MissingModel",
     style + "pair_coeff * * absent O H O H",
     {"cannot find model 'absent'", "data/ml-ani", "LAMMPS_POTENTIALS"}},
    {"MissingPublishedModel", style + "pair_coeff * * ani2x O H O H", {"ml-ani download ani2x"}},
    {"MissingPublishedModelAsSpelledInPapers",
     style + "pair_coeff * * ANI-1ccx O H O H",
     {"ml-ani download ani1ccx"}},
    {"FolderForAModel", style + "shell mkdir trained\npair_coeff * * trained O H O H", {"is a folder"}},
    {"NeuroChemWithoutItsSuffix",
     style + "pair_coeff * * \"@root/unittest/io/samples/tiny\" O H O H",
     {"is a NeuroChem ensemble", "samples/tiny.info"}},
    {"CheckpointWithoutItsConversion",
     style + "print weights file best.PTH\npair_coeff * * best.PTH O H O H",
     {"ml-ani convert best.PTH"}},
    {"UnknownAllowance", "pair_style @ani allow all", {"'all'", "overlay, exclusion"}},
    {"TruncatedModel", style + "pair_coeff * * truncated O H O H", {"truncated.safetensors", "is truncated"}},
    {"InconsistentModel", style + "pair_coeff * * altered O H O H", {"altered.safetensors", "checksum"}},
    {"DataFileForAModel", style + "pair_coeff * * waters.data O H O H", {"waters.data"}},
    {"UnknownSpread", waters + tiny() + "fix s all pair 1 @style spread 1", {"force_std and charge"}},
    {"SpreadWithoutItsTrigger",
     waters + tiny() + "fix s all pair 1 @style force_std 0\nrun 0",
     {"Write 'force_std 1'"}},
    {"PairwiseTable", waters + tiny() + "pair_write 1 1 9 r 1 2 table ANI", {"does not support pair_write"}},
    {"CheckWithoutAStyle", waters + "ani/check", {"nothing to check"}},
    {"CheckWithoutAModel", style + "ani/check", {"no model has been named"}},
    {"CheckWithAnUnknownKeyword", waters + tiny() + "ani/check tol 1", {"ani/check [tolerance T]"}},
};

class BadInput : public LammpsTest, public testing::WithParamInterface<Mistake> {};

TEST_P(BadInput, GetsOneErrorOnTwoRanks) {
  const std::string model = read("tiny.safetensors");
  write("truncated.safetensors", model.substr(0, model.size() - 100));
  write("altered.safetensors", std::string(model).replace(model.size() - 100, 2, "ab"));
  const std::string error = error_of(GetParam().script + "\n", {2});
  for (const std::string& part : GetParam().message) EXPECT_THAT(error, HasSubstr(part));
}

INSTANTIATE_TEST_SUITE_P(, BadInput, testing::ValuesIn(mistakes),
                         [](const auto& mistake) { return mistake.param.name; });

using EngineBadForce = LammpsTest;

TEST_F(EngineBadForce, CoincidentAtomsAreNamed) {
  EXPECT_THAT(
      error_of(one_water + "pair_style @ani\npair_coeff * * tiny O H\nset atom 3 x 1.1 y 0.3 z 0.2\nrun 0\n",
               {2}),
      AllOf(HasSubstr("force of atom 2 (H) at 1.1 0.3 0.2 is not finite"),
            HasSubstr("atom 2 (H) and atom 3 (H)")));
}

TEST_F(EngineBadForce, APositionThatIsNotANumberIsNamed) {
  EXPECT_THAT(error_of(one_water +
                       "pair_style @ani\npair_coeff * * tiny O H\nneigh_modify once yes\nfix move all nve\n"
                       "run 0\ngroup last id 3\n"
                       "variable push atom 1e300*1e300*0\nfix push last addforce v_push 0 0\nrun 2\n"),
              HasSubstr("the position of atom 3 (H)"));
}

TEST_F(EngineBadForce, OneRankStopsAllInMidRun) {
  EXPECT_THAT(error_of(one_water + R"(pair_style @ani allow overlap
pair_coeff * * tiny O H
set atom 2 x 10 y 10 z 10
set atom 3 x 10 y 10 z 11.5
group mover id 3
velocity mover set 0 0 -0.5
fix hold all setforce 0 0 0
fix move all nve
run 10
)",
                       {2}),
              AllOf(HasSubstr("atom 2 (H)"), HasSubstr("on step 3")));
}

}  // namespace
}  // namespace ani::test
