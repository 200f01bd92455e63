// What gpu::StagedEngine needs from the platform that it runs on. A back end is a class with
//
//   std::string description() const
//   void use_stream(void* stream)            starts each evaluation, with the neighborhood's stream
//
//   void* allocate(Place, std::size_t bytes) aligned to 16; throws ani::Error if there is no room
//   void release(Place, void*)               first waits for any queued work; never throws
//
//   void upload(void* device, const void* host, std::size_t bytes)
//   void download(void* host, const void* device, std::size_t bytes)
//   void zero(void* device, std::size_t bytes)
//   void launch(const Stage&, int count)     see team.h
//   void multiply(const Product<T>&)         at its simplest, launch_portable_product(*this, product)
//   void wait()
//
//   template <class T> int tile_rows(int centres) const     a multiple of 4, for its product
//
// Copies, zeroing, launches and products are queued, and run in order by the time that wait() returns.
// Sizes and counts are never zero. A stage's scratch has no upper limit: beyond what fits on the chip, it
// must come from device memory.
#pragma once

#include <algorithm>
#include <cstddef>
#include <unordered_map>
#include <vector>

namespace ani::gpu {

enum class Place { device, pinned };

// A back end whose device is the host itself specialises this.
template <class Backend>
inline constexpr bool runs_on_host = false;

// A back end that knows how much of the host's memory it has handed out.
template <class Backend>
class Metered : public Backend {
 public:
  using Backend::Backend;

  void* allocate(Place place, std::size_t bytes) {
    void* data = Backend::allocate(place, bytes);
    if (place == Place::pinned || runs_on_host<Backend>) sizes_[data] = bytes;
    return data;
  }

  void release(Place place, void* data) {
    sizes_.erase(data);
    Backend::release(place, data);
  }

  std::size_t memory_bytes() const {
    std::size_t total = 0;
    for (const auto& [data, bytes] : sizes_) total += bytes;
    return total;
  }

 private:
  std::unordered_map<void*, std::size_t> sizes_;
};

// An array that only grows, and loses its contents when it does.
template <class Item, class Backend, Place place = Place::device>
class Buffer {
 public:
  explicit Buffer(Backend& backend) : backend_(backend) {}
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  ~Buffer() { release(); }

  Item* data() const { return data_; }

  Item* reserve(std::size_t count) {
    if (count > capacity_) {
      // What has grown once will grow again: the number of ghosts changes with every list.
      const std::size_t capacity = capacity_ == 0 ? count : count + count / 8;
      release();
      data_ = static_cast<Item*>(backend_.allocate(place, capacity * sizeof(Item)));
      capacity_ = capacity;
    }
    return data_;
  }

  Item* zeroed(std::size_t count) {
    reserve(count);
    if (count > 0) backend_.zero(data_, count * sizeof(Item));
    return data_;
  }

  // The source must stay as it is until the back end has waited.
  Item* upload(const Item* source, std::size_t count) {
    reserve(count);
    if (count > 0) backend_.upload(data_, source, count * sizeof(Item));
    return data_;
  }

  // The contents are there once the back end has waited.
  Item* download(const Item* source, std::size_t count) {
    reserve(count);
    if (count > 0) backend_.download(data_, source, count * sizeof(Item));
    return data_;
  }

  // For what never changes.
  Item* upload_now(const std::vector<Item>& source) {
    upload(source.data(), source.size());
    backend_.wait();
    return data_;
  }

 private:
  void release() {
    if (data_ != nullptr) backend_.release(place, data_);
    data_ = nullptr;
    capacity_ = 0;
  }

  Backend& backend_;
  Item* data_ = nullptr;
  std::size_t capacity_ = 0;
};

template <class Item, class Backend>
using PinnedBuffer = Buffer<Item, Backend, Place::pinned>;

// The device's copy of a few values, which is renewed only when they change.
template <class Item, class Backend>
class Mirror {
 public:
  explicit Mirror(Backend& backend) : staged_(backend), device_(backend) {}

  // The back end must wait before the next call.
  const Item* of(const Item* values, std::size_t count) {
    if (!std::equal(values, values + count, staged_.data(), staged_.data() + count_)) {
      count_ = 0;
      std::copy_n(values, count, staged_.reserve(count));
      device_.upload(staged_.data(), count);
      count_ = count;
    }
    return device_.data();
  }

 private:
  PinnedBuffer<Item, Backend> staged_;
  Buffer<Item, Backend> device_;
  std::size_t count_ = 0;
};

}  // namespace ani::gpu
