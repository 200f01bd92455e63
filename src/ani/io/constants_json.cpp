#include "ani/io/constants_json.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "ani/io/failure.h"
#include "ani/io/safetensors.h"
#include "ani/words.h"

namespace ani::io {
namespace {

using nlohmann::json;

// In the order of the enumerations.
const Words cutoff_names = {"cosine", "smooth", "none"};
const Words activation_names = {"celu", "gelu"};

using Table = std::vector<std::vector<double>>;

// The JSON library would take one for a float.
bool holds_boolean(const json& value) {
  return std::any_of(value.begin(), value.end(), [](const json& item) { return item.is_boolean(); });
}

// A JSON object whose every key must be taken, so that no part of a model is silently dropped.
class Fields {
 public:
  explicit Fields(json object) : left_(std::move(object)) {}

  bool has(const char* key) const { return left_.contains(key); }

  template <class T>
  T take(const char* key) {
    if (!has(key)) fail("'", key, "' is missing");
    if (!left_.at(key).is_object() && holds_boolean(left_.at(key)))
      fail("'", key, "' has the wrong type (it is true or false)");
    try {
      T value = left_.at(key).get<T>();
      left_.erase(key);
      return value;
    } catch (const json::exception& error) {
      fail("'", key, "' has the wrong type (", error.what(), ")");
    }
  }

  template <class Enum>
  Enum take_choice(const char* key, const Words& names) {
    const auto name = take<std::string>(key);
    const auto found = std::find(names.begin(), names.end(), name);
    if (found == names.end()) fail("unknown ", key, " '", name, "'; known are ", ani::join(names, ", "));
    return static_cast<Enum>(found - names.begin());
  }

  Cutoff take_cutoff() {
    return {take_choice<CutoffShape>("cutoff_shape", cutoff_names), take<double>("cutoff")};
  }

  template <class Read>
  auto take_term(const char* key, const Read& read) {
    Fields fields(take<json>(key));
    return within(key, [&] {
      auto term = read(fields);
      fields.require_all_taken();
      return term;
    });
  }

  void require_all_taken() const {
    if (!left_.empty()) fail("'", left_.begin().key(), "' is unknown; a newer ML-ANI may read it");
  }

 private:
  json left_;
};

RadialTerm read_radial(Fields& fields) {
  return {fields.take_cutoff(), fields.take<float>("eta"), fields.take<std::vector<float>>("shifts")};
}

AngularTerm read_angular(Fields& fields) {
  return {fields.take_cutoff(), fields.take<float>("eta"), fields.take<float>("zeta"),
          fields.take<std::vector<float>>("shifts"), fields.take<std::vector<float>>("sections")};
}

RepulsionTerm read_repulsion(Fields& fields) {
  RepulsionTerm term{fields.take_cutoff(), {}};
  for (const auto& pair : fields.take<Table>("pairs")) {
    if (pair.size() != 3) fail("each pair needs a strength, a decay and a power");
    term.pairs.push_back({pair[0], pair[1], pair[2]});
  }
  return term;
}

DispersionElement dispersion_element(double radius, const std::vector<double>& references) {
  if (references.empty() || references.size() > most_references)
    fail("each element needs 1 to ", most_references, " references");
  DispersionElement element{radius, static_cast<int>(references.size())};
  std::copy(references.begin(), references.end(), element.references);
  return element;
}

DispersionTerm read_dispersion(Fields& fields) {
  DispersionTerm term{fields.take_cutoff(), {}, {}};
  const auto radii = fields.take<std::vector<double>>("radii");
  const auto references = fields.take<Table>("references");
  const auto pairs = fields.take<Table>("pairs");
  const auto c6 = fields.take<Table>("c6");
  const std::size_t count = radii.size();
  if (references.size() != count || pairs.size() != count * count || c6.size() != pairs.size())
    fail("its tables do not cover the same elements");
  for (std::size_t index = 0; index < count; ++index)
    term.elements.push_back(dispersion_element(radii[index], references[index]));
  for (std::size_t index = 0; index < pairs.size(); ++index) {
    const std::size_t rows = references[index / count].size(), columns = references[index % count].size();
    if (pairs[index].size() != 3) fail("each pair needs two weights and a damping radius");
    if (c6[index].size() != rows * columns) fail("each pair needs a C6 for every two references");
    DispersionPair pair{pairs[index][0], pairs[index][1], pairs[index][2]};
    for (std::size_t at = 0; at < rows * columns; ++at) pair.c6[at / columns][at % columns] = c6[index][at];
    term.pairs.push_back(pair);
  }
  return term;
}

ChargeTerm read_charges(Fields& fields) { return {{}, fields.take<std::vector<double>>("shares")}; }

json term_json(const Cutoff& cutoff, json fields) {
  fields["cutoff"] = cutoff.radius;
  fields["cutoff_shape"] = cutoff_names.at(static_cast<int>(cutoff.shape));
  return fields;
}

json dispersion_json(const DispersionTerm& term) {
  json fields;
  for (const DispersionElement& element : term.elements) {
    fields["radii"].push_back(element.radius);
    fields["references"].push_back(references_of(element));
  }
  for (std::size_t index = 0; index < term.pairs.size(); ++index) {
    const DispersionPair& pair = term.pairs[index];
    fields["pairs"].push_back({pair.sixth, pair.eighth, pair.damping});
    fields["c6"].push_back(c6_of(term, index));
  }
  return term_json(term.cutoff, fields);
}

}  // namespace

std::vector<double> references_of(const DispersionElement& element) {
  return {element.references, element.references + element.reference_count};
}

std::vector<double> c6_of(const DispersionTerm& term, std::size_t pair) {
  const std::size_t count = term.elements.size();
  std::vector<double> values;
  for (int row = 0; row < term.elements[pair / count].reference_count; ++row) {
    const double* first = term.pairs[pair].c6[row];
    values.insert(values.end(), first, first + term.elements[pair % count].reference_count);
  }
  return values;
}

std::string constants_to_json(const Model& model) {
  const auto& [cutoff, eta, zeta, shifts, sections] = model.angular;
  json constants = {
      {"elements", model.elements},
      {"self_energies", model.self_energies},
      {"radial",
       term_json(model.radial.cutoff, {{"eta", model.radial.eta}, {"shifts", model.radial.shifts}})},
      {"angular",
       term_json(cutoff, {{"eta", eta}, {"zeta", zeta}, {"shifts", shifts}, {"sections", sections}})},
      {"activation", activation_names.at(static_cast<int>(model.activation))}};
  if (model.activation == Activation::celu) constants["celu_alpha"] = model.celu_alpha;
  if (model.repulsion) {
    json pairs;
    for (const RepulsionPair& pair : model.repulsion->pairs)
      pairs.push_back({pair.strength, pair.decay, pair.power});
    constants["repulsion"] = term_json(model.repulsion->cutoff, {{"pairs", pairs}});
  }
  if (model.dispersion) constants["dispersion"] = dispersion_json(*model.dispersion);
  if (model.charges) constants["charges"]["shares"] = model.charges->shares;
  return constants.dump();
}

Model constants_from_json(const std::string& text) try {
  Fields fields(parse_json(text));
  Model model;
  model.elements = fields.take<std::vector<std::string>>("elements");
  model.self_energies = fields.take<std::vector<double>>("self_energies");
  model.radial = fields.take_term("radial", read_radial);
  model.angular = fields.take_term("angular", read_angular);
  if (fields.has("repulsion")) model.repulsion = fields.take_term("repulsion", read_repulsion);
  if (fields.has("dispersion")) model.dispersion = fields.take_term("dispersion", read_dispersion);
  if (fields.has("charges")) model.charges = fields.take_term("charges", read_charges);
  model.activation = fields.take_choice<Activation>("activation", activation_names);
  if (model.activation == Activation::celu) model.celu_alpha = fields.take<double>("celu_alpha");
  fields.require_all_taken();
  return model;
} catch (const json::exception& error) {
  fail("they are damaged; convert the model again (", error.what(), ")");
}

}  // namespace ani::io
