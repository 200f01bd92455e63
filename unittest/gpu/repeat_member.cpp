// repeat_member MODEL COUNT OUTPUT: writes a native model whose COUNT members are all MODEL's first.

#include <cstdio>
#include <string>

#include "ani/error.h"
#include "ani/io/model_file.h"
#include "support/files.h"

int main(int argc, char** argv) try {
  if (argc != 4) throw ani::Error("usage: repeat_member MODEL COUNT OUTPUT");
  ani::Model model = ani::read_model(argv[1]);
  model.members = std::vector(std::stoul(argv[2]), model.members.front());
  ani::test::write_file(argv[3], ani::to_native(model));
} catch (const std::exception& error) {
  std::fprintf(stderr, "error: %s\n", error.what());
  return 1;
}
