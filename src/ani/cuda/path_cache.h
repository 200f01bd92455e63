#pragma once

#include <filesystem>
#include <string>

namespace ani::cuda {

// One word that runs remember, in a file of its own. It is locked while this object lives, so of the ranks
// that share the folder, one finds the word out and the others read it. Without a folder that can be written
// to, nothing is remembered.
class CachedWord {
 public:
  // `topic` says what the word depends on, besides this build of the library.
  CachedWord(const std::filesystem::path& folder, const std::string& topic);
  CachedWord(const CachedWord&) = delete;
  CachedWord& operator=(const CachedWord&) = delete;
  ~CachedWord();

  const std::filesystem::path& file() const { return file_; }
  std::string read() const;  // empty if there is none
  void write(const std::string& word) const;

 private:
  std::filesystem::path file_;
  int descriptor_ = -1;
};

}  // namespace ani::cuda
