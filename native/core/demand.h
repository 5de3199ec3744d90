// Which parts of a value somebody reads. Demands flow from the sinks to the sources at planning
// time; what nobody demands is never converted, computed or sent, and appears as an absent column.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace millrace {

class Json;

class Demand {
 public:
  static Demand Nothing() { return Demand(Extent::kNothing); }
  static Demand Everything() { return Demand(Extent::kEverything); }
  // Whether the value is NULL. For anything but a row, that is as good as everything.
  static Demand Nullness() { return Demand(Extent::kSomeFields); }
  // `inner` of one field of a row, and the row's nullness.
  static Demand OfField(size_t field, Demand inner = Everything());
  // `false`, `true`, or an array with the demands on a row's first fields.
  static Demand FromJson(const Json& json);

  bool is_nothing() const { return extent_ == Extent::kNothing; }
  bool is_everything() const { return extent_ == Extent::kEverything; }
  const Demand& field(size_t index) const;

  void Add(const Demand& other);
  std::string ToJson() const;

 private:
  enum class Extent : unsigned char { kNothing, kSomeFields, kEverything };

  explicit Demand(Extent extent) : extent_(extent) {}

  Extent extent_;
  std::vector<Demand> fields_;
};

}  // namespace millrace
