// A text file that grows through a run, and that a restarted run takes up where the restart file was written.
#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <string>

namespace ani::species {

// For one rank. Failures throw ani::Error.
class RecordFile {
 public:
  // Checks that the file can be written, and leaves its contents until start().
  explicit RecordFile(const std::string& name);

  bool same_file(const RecordFile& other) const;

  // How far the file has come, for a restart file, and the way back there.
  void save(std::ostream& state) const;
  void resume(std::istream& state);

  // Drops all that follows the place that was resumed, or everything. Returns a note for the log, if any.
  std::string start();

  void append(const std::string& text);

 private:
  bool holds(std::int64_t length, const std::string& ending) const;
  std::int64_t size_on_disk() const;

  std::string name_;
  std::filesystem::path path_;  // absolute, since an input may change folder
  std::ofstream stream_;
  std::int64_t length_ = 0;
  std::string ending_;  // the last bytes, by which the file is recognised
  bool resumed_ = false;
};

}  // namespace ani::species
