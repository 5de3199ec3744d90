// Powers, logarithms and angles. Flink calls java.lang.Math, whose results no other library has to
// the last bit. So the task's JVM computes those, for all rows of a batch at once.
#include <algorithm>
#include <cmath>
#include <numbers>
#include <span>

#include "core/math_function.h"
#include "functions/number/families.h"
#include "functions/number/numbers.h"
#include "functions/number/simd_kernel.h"

namespace millrace {
namespace {

// From this version on, HotSpot's power of 0.5 is the square root.
constexpr int kFirstJvmWithExactRoot = 17;

std::span<double> Gather(KernelCall& call, size_t operand, Selection rows) {
  const Reader<double> reader(call.operands[operand]);
  auto* values = call.arena.Allocate<double>(rows.size());
  for (size_t i = 0; i < rows.size(); ++i) values[i] = reader(rows[i]);
  return {values, rows.size()};
}

// A value for each of `rows`.
std::span<double> OfOperand(MathFunction function, KernelCall& call, size_t operand,
                            Selection rows) {
  const std::span<double> values = Gather(call, operand, rows);
  if (rows.empty()) return values;
  const bool same = call.operands[operand].is_scalar();
  call.host.CallMath(function, same ? values.first(1) : values, nullptr);
  if (same) std::ranges::fill(values.subspan(1), values[0]);
  return values;
}

template <typename ValueAt>
void Scatter(KernelCall& call, Selection rows, ValueAt value_at) {
  auto* results = call.result.data<double>();
  for (size_t i = 0; i < rows.size(); ++i) results[rows[i]] = value_at(i);
}

void SetFromBothOperands(MathFunction function, KernelCall& call, Selection rows) {
  if (rows.empty()) return;
  const std::span<double> values = Gather(call, 0, rows);
  call.host.CallMath(function, values, Gather(call, 1, rows).data());
  Scatter(call, rows, [=](size_t i) { return values[i]; });
}

double Unchanged(double value) { return value; }
double Reciprocal(double value) { return 1 / value; }
double InBaseTwo(double logarithm) { return logarithm / std::numbers::ln2; }

template <MathFunction kFunction, auto kThen = Unchanged>
void Unary(KernelCall& call) {
  const Selection rows = call.BeginStrict();
  const std::span<const double> values = OfOperand(kFunction, call, 0, rows);
  Scatter(call, rows, [=](size_t i) { return kThen(values[i]); });
}

void LogInBase(KernelCall& call) {
  const Selection rows = call.BeginStrict();
  const std::span<const double> bases = OfOperand(MathFunction::kLog, call, 0, rows);
  const std::span<const double> values = OfOperand(MathFunction::kLog, call, 1, rows);
  Scatter(call, rows, [=](size_t i) { return values[i] / bases[i]; });
}

void Atan2(KernelCall& call) {
  SetFromBothOperands(MathFunction::kAtan2, call, call.BeginStrict());
}

// The sign of a NaN shows in a key, so the JVM gives those.
void SquareRoot(KernelCall& call) {
  ApplySimd(call, [](double base, double /*half*/) { return std::sqrt(std::abs(base)); });
  const Reader<double> bases(call.operands[0]);
  const Selection others =
      KeepRows(call.rows, call.arena.Allocate<uint32_t>(call.rows.size()),
               [&](uint32_t row) { return !(bases(row) >= 0) && !call.result.IsNull(row); });
  SetFromBothOperands(MathFunction::kPow, call, others);
}

// The planner writes SQRT as a power.
void Power(KernelCall& call) {
  const Vector& exponents = call.operands[1];
  const double constant =
      exponents.is_scalar() && !exponents.IsNull(0) ? Reader<double>(exponents)(0) : 0;
  if (constant == 2) {
    ApplySimd(call, [](double base, double /*two*/) { return base * base; });
  } else if (constant == 0.5 && call.host.jvm().feature_version >= kFirstJvmWithExactRoot) {
    SquareRoot(call);
  } else {
    SetFromBothOperands(MathFunction::kPow, call, call.BeginStrict());
  }
}

void Degrees(KernelCall& call) {
  ApplySimd(call, [](double radians) { return radians * (180 / std::numbers::pi); });
}

void Radians(KernelCall& call) {
  ApplySimd(call, [](double degrees) { return degrees * (std::numbers::pi / 180); });
}

double Pi() { return std::numbers::pi; }
double E() { return std::numbers::e; }

MaybeBinding WithDoubleOperands(void (*kernel)(KernelCall&), const CallSite& site) {
  if (site.type.id != TypeId::kDouble) return std::nullopt;
  return WithOperandTypes(Binding{kernel}, site,
                          std::vector(site.operands.size(), Type::Of(TypeId::kDouble)));
}

template <auto kKernel>
MaybeBinding OfDoubles(const CallSite& site) {
  return WithDoubleOperands(kKernel, site);
}

}  // namespace

void RegisterMathematics(FunctionRegistry& registry) {
  using enum MathFunction;
  registry.Add("POWER", 2, OfDoubles<Power>);
  registry.Add("EXP", 1, OfDoubles<Unary<kExp>>);
  registry.Add("LN", 1, OfDoubles<Unary<kLog>>);
  registry.Add("LOG", 1, OfDoubles<Unary<kLog>>);
  registry.Add("LOG", 2, OfDoubles<LogInBase>);
  registry.Add("LOG2", 1, OfDoubles<Unary<kLog, InBaseTwo>>);
  registry.Add("LOG10", 1, OfDoubles<Unary<kLog10>>);
  registry.Add("SIN", 1, OfDoubles<Unary<kSin>>);
  registry.Add("COS", 1, OfDoubles<Unary<kCos>>);
  registry.Add("TAN", 1, OfDoubles<Unary<kTan>>);
  registry.Add("COT", 1, OfDoubles<Unary<kTan, Reciprocal>>);
  registry.Add("ASIN", 1, OfDoubles<Unary<kAsin>>);
  registry.Add("ACOS", 1, OfDoubles<Unary<kAcos>>);
  registry.Add("ATAN", 1, OfDoubles<Unary<kAtan>>);
  registry.Add("ATAN2", 2, OfDoubles<Atan2>);
  registry.Add("SINH", 1, OfDoubles<Unary<kSinh>>);
  registry.Add("COSH", 1, OfDoubles<Unary<kCosh>>);
  registry.Add("TANH", 1, OfDoubles<Unary<kTanh>>);
  registry.Add("DEGREES", 1, OfDoubles<Degrees>);
  registry.Add("RADIANS", 1, OfDoubles<Radians>);
  registry.AddScalar<Pi>("PI");
  registry.AddScalar<E>("E");
}

}  // namespace millrace
