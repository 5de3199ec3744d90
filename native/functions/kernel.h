// A kernel computes one built-in function for the selected rows of a batch, exactly as Flink does.
// It is chosen for a call's types and literals while planning, and is prepared then.
#pragma once

#include <cstdint>
#include <exception>
#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "core/arena.h"
#include "core/errors.h"
#include "core/host.h"
#include "core/json.h"
#include "core/settings.h"
#include "core/type.h"
#include "functions/literal.h"
#include "functions/vector.h"

namespace millrace {

// What AllocateLarge throws. Fewer rows at once may succeed.
class NoRoom : public UserError {
 public:
  NoRoom();
};

// What the kernels of one evaluation share.
struct BatchScope {
  size_t room = SIZE_MAX;  // For AllocateLarge.
  std::optional<int64_t> now = std::nullopt;
};

// One run of a kernel.
class KernelCall {
 public:
  // Requires: `selected` is not empty.
  KernelCall(const Type& result_type, std::span<const Vector> inputs, Selection selected,
             Host& task, Arena& memory)
      : type(result_type), operands(inputs), rows(selected), host(task), arena(memory) {}

  // What `result` needs room for.
  uint32_t size() const { return rows.back() + 1; }

  // Allocates `result`, makes it NULL wherever an operand is, and returns the other rows.
  // `lenient` has a bit for each operand whose NULLs are the kernel's own business.
  Selection BeginStrict(uint64_t lenient = 0);
  // Allocates `result`, with no NULLs yet.
  void Begin() { result = Column::Allocate(type, size(), arena); }
  // Room for the bytes of a row's result that may be far larger than its operands, as REPEAT's.
  // Throws NoRoom if there is too little memory.
  char* AllocateLarge(size_t bytes);
  // Processing time, read once per batch.
  int64_t now();
  void SetNanos(uint32_t row, int32_t nanos) {
    if (result.nanos == nullptr) result.nanos = arena.AllocateZeroed<int32_t>(size());
    result.nanos[row] = nanos;
  }
  // For a kernel with a loop of its own, which then returns.
  void Fail(uint32_t row, std::exception_ptr error) {
    failure = std::move(error);
    failed_row = row;
  }
  void SetNull(uint32_t row) {
    if (result.nulls == nullptr) result.nulls = arena.AllocateZeroed<uint8_t>(size());
    result.nulls[row] = 1;
  }
  // Leaves a row to Flink's code. Requires: Binding::can_defer; rows come in ascending order.
  void Defer(uint32_t row);
  Selection deferred() const { return {deferred_, deferred_count_}; }

  const Type& type;
  std::span<const Vector> operands;
  Selection rows;
  Host& host;
  Arena& arena;
  // A kernel that runs another passes it on.
  BatchScope* scope = nullptr;

  Column result;
  // If set, the kernel stopped at `failed_row`.
  std::exception_ptr failure;
  uint32_t failed_row = 0;

 private:
  uint32_t* deferred_ = nullptr;
  size_t deferred_count_ = 0;
};

using Kernel = std::function<void(KernelCall&)>;

// What a kernel can be chosen by. All of it lives only as long as the planning.
struct CallSite {
  struct Operand {
    const Type& type;
    const Literal* literal = nullptr;
    const Json* sarg = nullptr;  // Of SEARCH. The kernel gets a NULL in its place.
    bool repeatable = true;      // Evaluating it twice is the same as once.
    // Its values may be Java objects in some rows or parts and bytes in others, which
    // Column::java_objects cannot say. A kernel defers the rows in which the form matters. If the
    // operand is repeatable, Flink's code then computes it too.
    bool mixes_forms = false;
    std::string_view call = {};  // The name of the built-in that gives it, if one does.
    bool can_fail = false;
    // Whether the built-in of this name occurs anywhere in it.
    std::function<bool(std::string_view)> contains = nullptr;
  };

  const Type& operand_type(size_t index) const { return operands[index].type; }
  // Null unless the operand is a literal other than NULL.
  const Literal* literal(size_t index) const {
    const Literal* value = operands[index].literal;
    return value != nullptr && !value->is_null() ? value : nullptr;
  }

  std::vector<Operand> operands;
  const Type& type;
  const Settings& settings;
};

struct KernelTraits {
  bool can_fail = false;
  bool can_defer = false;
  // Flink's function returns a String: see Column::java_objects.
  bool java_objects = false;
  // Equal operands may give different results, as with a clock or a random number.
  bool varies = false;
  bool mixes_forms = false;  // See CallSite::Operand.
};

struct Binding {
  // The result is the first operand, unchanged.
  static Binding Identity() { return {}; }
  bool is_identity() const { return !kernel; }

  Kernel kernel = nullptr;
  KernelTraits traits = {};
};

// Nullopt leaves the call to Flink's code.
using MaybeBinding = std::optional<Binding>;

}  // namespace millrace
