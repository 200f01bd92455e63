// repeat_members MODEL COUNT OUTPUT: writes a native model of COUNT members, which are MODEL's in turn.

#include <cstdio>
#include <string>

#include "ani/error.h"
#include "ani/io/model_file.h"
#include "support/files.h"

int main(int argc, char** argv) try {
  if (argc != 4) throw ani::Error("usage: repeat_members MODEL COUNT OUTPUT");
  ani::Model model = ani::read_model(argv[1]);
  const std::size_t distinct = model.members.size();
  model.members.resize(std::stoul(argv[2]));
  for (std::size_t member = distinct; member < model.members.size(); ++member)
    model.members[member] = model.members[member - distinct];
  ani::test::write_file(argv[3], ani::to_native(model));
} catch (const std::exception& error) {
  std::fprintf(stderr, "error: %s\n", error.what());
  return 1;
}
