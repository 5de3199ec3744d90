// The ordered store on disk below an operator's tables. tier_key.h says what its keys are.
// Threading: the task's thread, except that one other may use and destroy a frozen reader.
// Every method throws an IOException's UserError if the disk fails.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string_view>

namespace millrace {

class TierReader {
 public:
  // Returns whether to go on. The bytes are valid during the call, which must not use the tier.
  using Visit = std::function<bool(std::string_view key, std::string_view value)>;

  virtual ~TierReader() = default;
  // Visits in order the records whose keys start with `prefix` and are not before `from`.
  // Requires: `from` starts with `prefix`.
  virtual void Scan(std::string_view prefix, std::string_view from, const Visit& visit) = 0;
};

struct TierChange {
  enum class Kind : uint8_t {
    kPut,
    kDelete,
    // As kPut, except that the value starts with a u32, to which that of the old value is added.
    kAdd,
  };

  Kind kind;
  std::string_view key;
  std::string_view value;
};

// Whether a write stands alone, or more with later keys follow at once.
enum class TierWrite : uint8_t { kWhole, kPart };

class Tier : public TierReader {
 public:
  // Gets a key's position among those that were asked for. The call must not use the tier.
  using Found = std::function<void(size_t position, std::string_view value)>;

  // Calls `found` for each of `keys` that has a record, in any order.
  virtual void Get(std::span<const std::string_view> keys, const Found& found) = 0;
  // From one change to megabytes of them. Requires: the keys ascend, and none repeats.
  virtual void Write(std::span<const TierChange> changes, TierWrite extent) = 0;
  // The records as they are now. The reader may outlive the tier.
  virtual std::unique_ptr<TierReader> Freeze() = 0;
  // The values of this table start with an i64 time. From `ttl` milliseconds after that, by the
  // system's clock, a record is to be dropped in the background.
  virtual void Expire(uint16_t table, int64_t ttl) = 0;
};

}  // namespace millrace
