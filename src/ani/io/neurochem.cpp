// A NeuroChem ensemble: a .info file that names the constants, the self energies and the members' folders.
#include <strings.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "ani/io/failure.h"
#include "ani/io/formats.h"
#include "ani/io/limits.h"
#include "ani/io/model_file.h"
#include "ani/io/neurochem_network.h"
#include "ani/io/text.h"

namespace ani::io {
namespace {

// NeuroChem has switches for other physics. Only the values of the published models are understood.
void require_plain_ani(const Settings& settings) {
  const std::set<std::string> constants = {"Rcr",  "Rca",  "EtaR", "ShfR", "Zeta",
                                           "ShfZ", "EtaA", "ShfA", "Atyp"};
  const std::map<std::string, double> switches = {{"TM", 1}, {"CG", 0}, {"RP", 0}, {"AC", 0}};
  for (const auto& [key, value] : settings.all()) {
    if (constants.count(key) != 0 || (key == "DESC" && value == "ANI_NORMAL")) continue;
    if (switches.count(key) == 0 || settings.number(key) != switches.at(key))
      fail("the setting '", key, " = ", value, "' is unknown or not supported");
  }
}

Model read_constants(const std::string& path) {
  const Settings settings(read_lines(path));
  require_plain_ani(settings);
  Model model;
  model.elements = settings.list("Atyp");
  model.self_energies.resize(model.elements.size());
  model.radial = {{CutoffShape::cosine, settings.number("Rcr")},
                  static_cast<float>(settings.number("EtaR")),
                  settings.floats("ShfR")};
  model.angular = {{CutoffShape::cosine, settings.number("Rca")},
                   static_cast<float>(settings.number("EtaA")),
                   static_cast<float>(settings.number("Zeta")),
                   settings.floats("ShfA"),
                   settings.floats("ShfZ")};
  validate_constants(model);
  return model;
}

std::size_t significant_digits(const std::string& number) {
  const std::string mantissa = split(number, "eEdD").front();
  const auto first =
      std::find_if(mantissa.begin(), mantissa.end(), [](char c) { return c > '0' && c <= '9'; });
  return std::count_if(first, mantissa.end(), [](char c) { return c >= '0' && c <= '9'; });
}

// A number is taken to be cut off if it ends the file, or in a bare point, with fewer digits than the others.
void require_whole(const Settings& settings, const Bytes& file) {
  for (const auto& [key, value] : settings.all()) {
    const bool ends_file = file.slice(file.size() - value.size(), value.size()) == value;
    if (!ends_file && value.back() != '.') continue;
    std::size_t whole_digits = 12;  // a self energy with as many needs no more
    for (const auto& [other_key, other] : settings.all())
      if (other_key != key) whole_digits = std::min(whole_digits, significant_digits(other));
    if (significant_digits(value) < whole_digits)
      fail("'", key, "=", value, "' looks cut off; copy or download it again. ",
           "If it is whole, end it with a digit and a line end");
  }
}

// Each line is "symbol,index=energy".
std::vector<double> read_self_energies(const std::string& path, const std::vector<std::string>& elements) {
  const Settings settings(read_lines(path));
  std::vector<double> energies;
  for (const std::string& symbol : elements) {
    const std::size_t index = energies.size();
    for (const auto& [key, value] : settings.all()) {
      const std::vector<std::string> label = split(key, ",");
      if (strcasecmp(label.front().c_str(), symbol.c_str()) != 0) continue;
      if (energies.size() > index) fail(symbol, " is given twice; keep one");
      for (std::size_t part = 1; part < label.size(); ++part)
        if (to_number(label[part]) != static_cast<double>(index))
          fail(symbol, " has index ", label[part], " here but ", index, " in the constants file");
      energies.push_back(settings.number(key));
    }
    if (energies.size() == index)
      fail("the self energy of ", symbol, " is missing; it needs a line '", symbol, ",", index, "=HARTREE'");
  }
  require_whole(settings, Bytes::of_file(path));
  return energies;
}

}  // namespace

Model read_neurochem(const std::string& info_path) {
  const std::vector<std::string> lines = read_lines(info_path);
  if (lines.size() != 4)
    fail("it has ", lines.size(), " lines, not four: the constants file, the self-energy file, ",
         "the prefix of the members' folders and their count");
  const int members = within("the count of members", [&] { return to_count(lines[3], limits::members); });
  const auto read_part = [&](std::string relative, const auto& read) {
    std::replace(relative.begin(), relative.end(), '\\', '/');
    const std::string path = (std::filesystem::path(info_path).parent_path() / relative).string();
    return within("'" + path + "'", [&] { return read(path); });
  };

  Model model = read_part(lines[0], read_constants);
  read_part(lines[1], [&](const std::string& path) {
    model.self_energies = read_self_energies(path, model.elements);
    require_plausible_self_energies(model);
  });
  std::uint64_t byte_budget = limits::model_bytes - limits::header_bytes;  // so that it fits a native file
  const auto read_network = [&](const std::string& path) {
    return read_neurochem_network(path, model.layout().size(), byte_budget);
  };
  model.members.resize(members);
  for (int member = 0; member < members; ++member)
    for (const std::string& symbol : model.elements)
      model.members[member].push_back(
          read_part(join(lines[2], member, "/networks/ANN-", symbol, ".nnf"), read_network));
  validate(model);
  credit_if_published(model);
  return model;
}

}  // namespace ani::io
