// What a kernel derives from the texts of an operand, such as patterns or the names of zones.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <unordered_map>

namespace millrace {

template <typename Value>
class TextCache {
 public:
  // The result lasts until the next call.
  template <typename Make>
  const Value& Get(std::string_view key, const Make& make) {
    if (const auto found = values_.find(key); found != values_.end()) return found->second;
    if (values_.size() == kMostValues || key_bytes_ > kMostKeyBytes) {
      values_.clear();
      key_bytes_ = 0;
    }
    key_bytes_ += key.size();
    return values_.emplace(key, make(key)).first->second;
  }

 private:
  static constexpr size_t kMostValues = 1024;
  static constexpr size_t kMostKeyBytes = 16 * kMostValues;

  struct Hash : std::hash<std::string_view> {
    using is_transparent = void;
  };

  std::unordered_map<std::string, Value, Hash, std::equal_to<>> values_;
  size_t key_bytes_ = 0;
};

// A cache's only user during one batch, in which a text that lies in one place is the same text.
// So a literal is looked up once.
template <typename Value, typename Make>
class BatchLookup {
 public:
  BatchLookup(TextCache<Value>& cache, Make make) : cache_(cache), make_(make) {}

  bool was_last(std::string_view key) const {
    return value_ != nullptr && key.data() == key_.data() && key.size() == key_.size();
  }

  const Value& operator()(std::string_view key) {
    if (!was_last(key)) {
      value_ = &cache_.Get(key, make_);
      key_ = key;
    }
    return *value_;
  }

 private:
  TextCache<Value>& cache_;
  Make make_;
  std::string_view key_;
  const Value* value_ = nullptr;
};

}  // namespace millrace
