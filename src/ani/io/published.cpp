#include "ani/io/formats.h"
#include "ani/io/model_file.h"

namespace ani {
namespace {

struct Published {
  const char* key;
  const char* name;
  const char* checksum;
  const char* citation;
};

const std::initializer_list<Published> published = {
#include "published_models.inc"  // from src/python/ml_ani/published.json
};

}  // namespace

std::vector<std::string> published_names() {
  std::vector<std::string> names;
  for (const Published& entry : published) names.emplace_back(entry.key);
  return names;
}

void io::credit_if_published(Model& model) {
  const std::string own = checksum_text(checksum(model));
  for (const Published& entry : published) {
    if (own != entry.checksum) continue;
    model.name = entry.name;
    model.citation = entry.citation;
  }
}

}  // namespace ani
