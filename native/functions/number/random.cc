// RAND and RAND_INTEGER. Flink counterpart: RandCallGen. A call with a literal seed or none has one
// generator for all its rows. Any other seed starts a new generator in each row.
#include <sys/random.h>

#include <bit>
#include <chrono>
#include <cstdint>
#include <limits>
#include <optional>

#include "functions/number/families.h"
#include "functions/number/numbers.h"

namespace millrace {
namespace {

// The sequence that the documentation of java.util.Random specifies.
class JavaRandom {
 public:
  explicit JavaRandom(int64_t seed) : state_(static_cast<uint64_t>(seed) ^ kMultiplier) {}

  double NextDouble() {
    const int64_t high = Next(26);
    return static_cast<double>(high << 27 | Next(27)) * 0x1p-53;
  }

  int32_t NextInt(int32_t bound) {
    if (bound <= 0) throw UserError("java.lang.IllegalArgumentException", "bound must be positive");
    if (std::has_single_bit(static_cast<uint32_t>(bound))) {
      return static_cast<int32_t>(int64_t{Next(31)} * bound >> 31);
    }
    // Draws again in the last, incomplete run of `bound` values.
    while (true) {
      const int32_t drawn = Next(31);
      const int32_t value = drawn % bound;
      if (drawn - value <= std::numeric_limits<int32_t>::max() - (bound - 1)) return value;
    }
  }

 private:
  static constexpr uint64_t kMultiplier = 0x5DEECE66D;

  // Only the low 48 bits of the state count.
  int32_t Next(int bits) {
    state_ = state_ * kMultiplier + 11;
    return static_cast<int32_t>(state_ << 16 >> (64 - bits));
  }

  uint64_t state_;
};

int64_t FreshSeed() {
  int64_t seed = 0;
  if (getrandom(&seed, sizeof(seed), GRND_NONBLOCK) > 0) return seed;
  return std::chrono::steady_clock::now().time_since_epoch().count();
}

void DrawDoubles(KernelCall& call, JavaRandom& random) {
  call.Begin();
  auto* results = call.result.data<double>();
  for (const uint32_t row : call.rows) results[row] = random.NextDouble();
}

void DrawInts(KernelCall& call, JavaRandom& random) {
  call.operands = call.operands.last(1);
  ApplyToRows(call, [&](int32_t bound) { return random.NextInt(bound); });
}

// `bounds` is the number of operands that are no seed.
MaybeBinding BindSequence(const CallSite& site, size_t bounds,
                          void (*draw)(KernelCall&, JavaRandom&)) {
  std::optional<JavaRandom> seeded;
  if (site.operands.size() > bounds) {
    const Literal* seed = site.literal(0);
    if (seed == nullptr) return std::nullopt;
    seeded.emplace(static_cast<int64_t>(seed->integer()));
  }
  for (const CallSite::Operand& operand : site.operands) {
    if (!IsInteger(operand.type) || operand.type.id == TypeId::kBigInt) return std::nullopt;
  }
  // A call that can fail is evaluated for exactly the rows that reach it in Flink, on which a
  // seeded sequence depends.
  const KernelTraits traits{.can_fail = seeded || bounds > 0, .varies = true};
  Kernel kernel = [random = seeded, draw](KernelCall& call) mutable {
    if (!random) random.emplace(FreshSeed());
    draw(call, *random);
  };
  return WithOperandTypes(Binding{std::move(kernel), traits}, site,
                          std::vector(site.operands.size(), Type::Of(TypeId::kInt)));
}

MaybeBinding BindDoubles(const CallSite& site) { return BindSequence(site, 0, DrawDoubles); }
MaybeBinding BindInts(const CallSite& site) { return BindSequence(site, 1, DrawInts); }

double FirstDouble(int32_t seed) { return JavaRandom(seed).NextDouble(); }
int32_t FirstInt(int32_t seed, int32_t bound) { return JavaRandom(seed).NextInt(bound); }

}  // namespace

void RegisterRandom(FunctionRegistry& registry) {
  registry.Add("RAND", 0, 1, BindDoubles);
  registry.AddScalar<FirstDouble>("RAND");
  registry.Add("RAND_INTEGER", 1, 2, BindInts);
  registry.AddScalar<FirstInt, KernelTraits{.can_fail = true}>("RAND_INTEGER");
}

}  // namespace millrace
