// Makes a kernel of a function of one row's values, by supplying the loop, constants and NULLs.
//
// The body takes a parameter per operand, of a type that Reader can read, after an optional
// KernelCall&. It is not called where an operand is NULL, unless that parameter is a
// std::optional. It returns a value, a std::optional that is empty for NULL, or a Partial, and
// throws UserError where Flink throws.
#pragma once

#include <optional>
#include <tuple>
#include <type_traits>
#include <utility>

#include "core/errors.h"
#include "functions/kernel.h"

namespace millrace {

inline constexpr struct LeaveToJvm {
} kLeaveToJvm;

// The result of a body that cannot do every row: a value, std::nullopt for NULL, or kLeaveToJvm.
template <typename T>
struct Partial {
  // NOLINTBEGIN(google-explicit-constructor)
  Partial(T result) : value(result) {}
  Partial(std::optional<T> result) : value(result) {}
  Partial(std::nullopt_t /*null*/) {}
  Partial(LeaveToJvm /*tag*/) : deferred(true) {}
  // NOLINTEND(google-explicit-constructor)

  std::optional<T> value;
  bool deferred = false;
};

namespace row_kernel {

struct Writer {
  template <typename T>
  void Put(uint32_t row, T value) const {
    static_cast<T*>(values)[row] = value;
  }
  void Put(uint32_t row, Timestamp value) const {
    Put(row, value.millis);
    if (value.nanos != 0) call.SetNanos(row, value.nanos);
  }
  template <typename T>
  void Put(uint32_t row, std::optional<T> value) const {
    value ? Put(row, *value) : call.SetNull(row);
  }
  template <typename T>
  void Put(uint32_t row, Partial<T> partial) const {
    partial.deferred ? call.Defer(row) : Put(row, partial.value);
  }

  KernelCall& call;
  void* values;
};

template <typename T>
inline constexpr uint64_t kTakesNull = 0;
template <typename T>
inline constexpr uint64_t kTakesNull<std::optional<T>> = 1;

template <typename... Operands>
struct Loop {
  template <typename Body>
  static void Run(KernelCall& call, Body body) {
    [&]<size_t... kIndex>(std::index_sequence<kIndex...>) {
      const Selection rows =
          call.BeginStrict((uint64_t{0} | ... | (kTakesNull<Operands> << kIndex)));
      Over(call, rows, body, Reader<Operands>(call.operands[kIndex])...);
    }
    (std::index_sequence_for<Operands...>());
  }

  template <typename Body>
  static void Over(KernelCall& call, Selection rows, Body body, Reader<Operands>... readers) {
    const Writer writer{call, call.result.values};
    for (const uint32_t row : rows) {
      try {
        writer.Put(row, body(readers(row)...));
      } catch (const UserError&) {
        return call.Fail(row, std::current_exception());
      }
    }
  }
};

// Both say, as a null pointer to a function, what a body takes and returns.
template <typename Result, typename Class, typename... Parameters>
constexpr auto SignatureOf(Result (Class::*)(Parameters...) const) -> Result (*)(Parameters...) {
  return nullptr;
}
template <typename Result, typename Class, typename... Parameters>
constexpr auto SignatureOf(Result (Class::*)(Parameters...)) -> Result (*)(Parameters...) {
  return nullptr;
}

template <typename Body, typename Result, typename... Operands>
void Apply(KernelCall& call, const Body& body, Result (*)(Operands...)) {
  Loop<Operands...>::Run(call, body);
}
template <typename Body, typename Result, typename... Operands>
void Apply(KernelCall& call, const Body& body, Result (*)(KernelCall&, Operands...)) {
  Loop<Operands...>::Run(call, [&](Operands... values) { return body(call, values...); });
}

}  // namespace row_kernel

// For a kernel that does something of its own before the loop. `body` is a lambda.
template <typename Body>
void ApplyToRows(KernelCall& call, const Body& body) {
  row_kernel::Apply(call, body, row_kernel::SignatureOf(&Body::operator()));
}

// `body` is a lambda, which holds what was prepared while planning.
template <typename Body>
Binding BindRows(Body body, KernelTraits traits = {}) {
  return {[body = std::move(body)](KernelCall& call) { ApplyToRows(call, body); }, traits};
}

template <auto kFunction>
Binding BindRows(KernelTraits traits = {}) {
  return {[](KernelCall& call) {
            const auto body = [](auto&&... values) { return kFunction(values...); };
            row_kernel::Apply(call, body, kFunction);
          },
          traits};
}

}  // namespace millrace
