#include "ani/torch/script_errors.h"

#include <optional>

namespace ani {
namespace {

// The text after `opening`, up to the first of the characters in `closing`.
std::optional<std::string> text_after(const std::string& text, const std::string& opening,
                                      const char* closing) {
  const std::size_t found = text.find(opening);
  if (found == std::string::npos) return std::nullopt;
  const std::size_t start = found + opening.size();
  return text.substr(start, text.find_first_of(closing, start) - start);
}

std::string needs(const std::string& what) {
  return "it needs the custom " + what +
         ". Add 'ops LIBRARY' to pair_style, with the shared library that registers it, or export the model "
         "without it";
}

}  // namespace

std::string explain_load_failure(const std::string& reason) {
  if (const auto name = text_after(reason, "Unknown builtin op: ", ".\n")) return needs("operator " + *name);
  if (const auto name = text_after(reason, "__torch__.torch.classes.", "' \n"))
    return needs("class " + *name);
  return "it is not a TorchScript file that this libtorch can read. Write one with 'ml-ani export', or with "
         "script(module).save(FILE) after 'from torch.jit._script import script'; native ANI models are for "
         "pair_style ani. libtorch says: " +
         reason;
}

}  // namespace ani
