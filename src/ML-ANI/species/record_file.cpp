#include "species/record_file.h"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <iomanip>

#include "ani/error.h"

namespace ani::species {
namespace {

constexpr std::size_t ending_bytes = 256;

[[noreturn]] void cannot_write(const std::string& name, const std::string& cause) {
  throw Error("cannot write " + name + ": " + cause);
}

}  // namespace

RecordFile::RecordFile(const std::string& name)
    : name_(name), stream_(name, std::ios::binary | std::ios::app) {
  if (!stream_) cannot_write(name, std::strerror(errno));
  path_ = std::filesystem::absolute(name);
}

bool RecordFile::same_file(const RecordFile& other) const {
  std::error_code not_plain_files;
  return std::filesystem::equivalent(path_, other.path_, not_plain_files);
}

// Zero for a device or a pipe.
std::int64_t RecordFile::size_on_disk() const {
  std::error_code failure;
  const auto size = std::filesystem::file_size(path_, failure);
  return failure ? 0 : static_cast<std::int64_t>(size);
}

bool RecordFile::holds(std::int64_t length, const std::string& ending) const {
  std::string found(ending.size(), '\0');
  const auto size = static_cast<std::streamsize>(ending.size());
  return std::ifstream(path_, std::ios::binary).seekg(length - size).read(found.data(), size) &&
         found == ending;
}

void RecordFile::save(std::ostream& state) const {
  state << ' ' << std::quoted(name_) << ' ' << length_ << ' ' << std::quoted(ending_);
}

void RecordFile::resume(std::istream& state) {
  std::string name, ending;
  std::int64_t length = 0;
  if (!(state >> std::quoted(name) >> length >> std::quoted(ending)) || size_on_disk() == 0) return;
  if (holds(length, ending)) {
    length_ = length;
    ending_ = ending;
    resumed_ = true;
  } else if (name == name_) {
    throw Error(name_ + " no longer holds what it held when the restart file was written, so it cannot be " +
                "continued. Restore it, or name a new file");
  }
}

std::string RecordFile::start() {
  const std::int64_t excess = size_on_disk() - length_;
  std::error_code failure;
  if (excess > 0) std::filesystem::resize_file(path_, length_, failure);
  if (failure) cannot_write(name_, failure.message());
  if (!resumed_) return "";
  return "continues " + name_ + (excess > 0 ? ", without the rows that are newer than the restart file" : "");
}

void RecordFile::append(const std::string& text) {
  if (!(stream_ << text << std::flush)) cannot_write(name_, std::strerror(errno));
  length_ += static_cast<std::int64_t>(text.size());
  ending_ += text;
  ending_.erase(0, ending_.size() - std::min(ending_.size(), ending_bytes));
}

}  // namespace ani::species
