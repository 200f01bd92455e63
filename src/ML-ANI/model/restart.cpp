// The record is the signature, an int32 version, and a text: an int32 length and that many bytes. The text is
// a series of fields, each ended by a zero byte. A list is its count and then its fields.
//   the list of settings, and the scale
//   since version 2: the fast model's path, and the list that describes the held virial
//   if a model was chosen: its name, path, checksum and cutoff, then one symbol per type
#include "model/restart.h"

#include <array>
#include <cstdint>
#include <sstream>

#include "ani/error.h"

namespace ani::glue {
namespace {

// Read as the double with which lammps-ani's record starts, this is not a number.
using Signature = std::array<char, 8>;
constexpr Signature signature{'M', 'L', '-', 'A', 'N', 'I', '\xff', '\xff'};
constexpr std::int32_t version = 2;
constexpr std::int32_t longest_text = 1 << 20;
constexpr int all_digits = 17;

[[noreturn]] void damaged() {
  throw Error(
      "the pair style's record in the restart file is truncated or damaged. Use another restart file");
}

template <class T>
T read_value(std::FILE* file) {
  T value{};
  if (std::fread(&value, sizeof value, 1, file) != 1) damaged();
  return value;
}

std::string read_text(std::FILE* file, std::int32_t length) {
  if (length < 0 || length > longest_text) damaged();
  std::string text(length, '\0');
  if (std::fread(text.data(), 1, text.size(), file) != text.size()) damaged();
  return text;
}

std::string encode(const RestartRecord& record) {
  Words fields;
  const auto add_list = [&](const Words& list) {
    fields.push_back(std::to_string(list.size()));
    fields.insert(fields.end(), list.begin(), list.end());
  };
  add_list(record.settings);
  fields.insert(fields.end(), {number_text(record.scale, all_digits), record.fast_path});
  add_list(record.held_virial);
  if (const std::optional<ModelChoice>& model = record.model) {
    fields.insert(fields.end(),
                  {model->name, model->path, model->checksum, number_text(model->cutoff, all_digits)});
    fields.insert(fields.end(), model->symbols.begin(), model->symbols.end());
  }
  return join(fields, {'\0'}) + '\0';
}

RestartRecord decode(const std::string& text, std::int32_t its_version) {
  std::istringstream fields(text);
  const auto more = [&] { return fields.peek() != EOF; };
  const auto next = [&] {
    std::string field;
    if (!std::getline(fields, field, '\0')) damaged();
    return field;
  };
  const auto next_number = [&] {
    double number = 0;
    if (!(std::istringstream(next()) >> number)) damaged();
    return number;
  };
  const auto next_list = [&] {
    const std::optional<int> count = to_integer(next());
    if (!count) damaged();
    Words list;
    for (int index = 0; index < *count; ++index) list.push_back(next());
    return list;
  };
  RestartRecord record;
  record.settings = next_list();
  record.scale = next_number();
  if (its_version >= 2) {
    record.fast_path = next();
    record.held_virial = next_list();
  }
  if (more()) {
    record.model = ModelChoice{next(), next(), next(), {}, next_number()};
    while (more()) record.model->symbols.push_back(next());
  }
  return record;
}

// It becomes the pair_style line that wrote it.
RestartRecord read_legacy_record(std::FILE* file) {
  const auto cutoff = read_value<double>(file);
  const auto members = read_value<std::int32_t>(file);
  const auto [cuaev, full_list, single] = read_value<std::array<char, 3>>(file);
  const auto [name_length, device_length] = read_value<std::array<std::int32_t, 2>>(file);
  RestartRecord record;
  record.settings = {number_text(cutoff, all_digits),  read_text(file, name_length),
                     read_text(file, device_length),   std::to_string(members),
                     cuaev != 0 ? "cuaev" : "pyaev",   full_list != 0 ? "full" : "half",
                     single != 0 ? "single" : "double"};
  return record;
}

RestartRecord read_any_record(std::FILE* file, bool is_substyle) {
  if (read_value<Signature>(file) != signature) {
    if (std::fseek(file, -static_cast<long>(sizeof signature), SEEK_CUR) != 0) damaged();
    return is_substyle ? RestartRecord{} : read_legacy_record(file);
  }
  const auto found = read_value<std::int32_t>(file);
  if (found < 1) damaged();
  if (found > version) {
    throw Error("the restart file's record has version " + std::to_string(found) +
                ", and this ML-ANI reads up to " + std::to_string(version) +
                ". Use the newer ML-ANI that wrote it");
  }
  return decode(read_text(file, read_value<std::int32_t>(file)), found);
}

}  // namespace

void write_record(std::FILE* file, const RestartRecord& record) {
  const std::string text = encode(record);
  const std::int32_t header[] = {version, static_cast<std::int32_t>(text.size())};
  std::fwrite(signature.data(), 1, signature.size(), file);
  std::fwrite(header, sizeof header, 1, file);
  std::fwrite(text.data(), 1, text.size(), file);
}

RestartRecord read_record(LAMMPS* lmp, std::FILE* file, bool is_substyle) {
  std::string text;
  on_first_rank(lmp, [&] { text = encode(read_any_record(file, is_substyle)); });
  broadcast(lmp, text);
  return decode(text, version);
}

}  // namespace ani::glue
