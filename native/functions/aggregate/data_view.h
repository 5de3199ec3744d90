// A MapView or a ListView of each group. Keys, values and elements are what Flink's serializers
// write.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>

namespace millrace {

class DataView {
 public:
  // Returns whether to go on. It must not use any view.
  using Visitor = std::function<bool(std::string_view key, std::string_view value)>;

  virtual ~DataView() = default;

  // Of a map. The bytes last until the next call.
  virtual std::optional<std::string_view> Get(uint32_t group, std::string_view key) = 0;
  virtual void Put(uint32_t group, std::string_view key, std::string_view value) = 0;
  virtual void Remove(uint32_t group, std::string_view key) = 0;

  // Of a list.
  virtual void Append(uint32_t group, std::string_view element) = 0;
  // Removes the first that is equal, and returns whether there was one.
  virtual bool RemoveElement(uint32_t group, std::string_view element) = 0;

  // Shows a list's elements as values, or a map's entries in the order of their keys' bytes.
  virtual void ForEach(uint32_t group, const Visitor& visit) = 0;
  virtual void Clear(uint32_t group) = 0;
};

}  // namespace millrace
