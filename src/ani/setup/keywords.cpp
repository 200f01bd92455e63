#include "ani/setup/keywords.h"

#include <algorithm>

namespace ani {

void read_keywords(const Words& words, const Keywords& keywords, const std::string& advice) {
  for (auto word = words.begin(); word != words.end();) {
    const std::string& name = *word++;
    const auto keyword = std::find_if(keywords.begin(), keywords.end(),
                                      [&](const Keyword& known) { return known.name == name; });
    if (keyword == keywords.end()) {
      Words names;
      for (const Keyword& known : keywords) names.push_back(known.name);
      throw Error("unknown keyword '" + name + "'. The keywords are " + join(names, ", ") + advice);
    }
    const int count = keyword->value_count;
    if (words.end() - word < count) {
      throw Error("keyword '" + name + "' needs " +
                  (count == 1 ? "a value" : std::to_string(count) + " values") + " after it");
    }
    const Words values(word, word + count);
    word += count;
    try {
      keyword->read(values);
    } catch (const Error& expected) {
      throw Error("'" + join(values) + "' is no value for keyword '" + name + "'. Give " + expected.what());
    }
  }
}

}  // namespace ani
