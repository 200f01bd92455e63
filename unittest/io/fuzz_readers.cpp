// A libFuzzer target for both readers. An input's first byte says which file the rest stands for.
#include <array>
#include <cstdlib>

#include "ani/error.h"
#include "ani/io/model_file.h"
#include "io/scratch.h"

namespace {

using namespace ani::test;

constexpr const char* network = "tiny/train0/networks/ANN-H.nnf";
constexpr std::array neurochem_files = {"tiny.info", "tiny/constants.params", "tiny/sae_linfit.dat", network,
                                        network};
constexpr std::size_t unpacked_network = 4;

// A file is refused with an ani::Error, or gives a model that survives being written and read.
template <class Read>
void exercise(const Read& read) {
  ani::Model model;
  try {
    model = read();
  } catch (const ani::Error&) {
    return;
  }
  if (ani::checksum(ani::from_native(ani::to_native(model))) != ani::checksum(model)) std::abort();
}

// Keeps the paths that a file names inside the scratch folder.
bool leaves_its_folder(const std::string& text) {
  for (std::size_t at = text.find_first_of("/\\"); at != std::string::npos;
       at = text.find_first_of("/\\", at + 1))
    if (at == 0 || std::isalnum(static_cast<unsigned char>(text[at - 1])) == 0) return true;
  return text.find("..") != std::string::npos;
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  if (size == 0) return 0;
  const std::size_t choice = data[0];
  const std::string bytes(data + 1, data + size);
  if (choice >= neurochem_files.size()) {
    exercise([&] { return ani::from_native(bytes); });
    return 0;
  }
  if ((choice == 0 || choice == unpacked_network) && leaves_its_folder(bytes)) return 0;
  static const Scratch scratch;
  const char* file = neurochem_files.at(choice);
  write_file(scratch / file, choice == unpacked_network ? pack_network(bytes) : bytes);
  exercise([&] { return ani::read_model(scratch / "tiny.info"); });
  write_file(scratch / file, read_file(samples / file));
  return 0;
}
