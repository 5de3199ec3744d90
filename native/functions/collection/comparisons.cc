// =, <> and IS [NOT] DISTINCT FROM of arrays, maps, multisets, rows and opaque values. Flink orders
// none of them. Flink counterpart: ScalarOperatorGens.generateEqualAndNonEqual.
#include "functions/collection/equality.h"
#include "functions/collection/families.h"

namespace millrace::collection {
namespace {

enum class Verdict : uint8_t { kUnequal, kEqual, kInDoubt };

// Goes through rows a field at a time, so each field has its own form.
class ColumnComparison {
 public:
  ColumnComparison(const KernelCall& call, bool mixed, bool may_be_binary_rows)
      : verdicts(call.arena.Allocate<Verdict>(call.size())),
        inquiry_(call),
        mixed_(mixed),
        may_be_binary_rows_(may_be_binary_rows) {
    std::fill_n(verdicts, call.size(), Verdict::kEqual);
  }

  // Changes the verdicts of those of `rows` that differ. NULLs are equal.
  void Compare(const Type& type, const Vector& left, const Vector& right, Selection rows) {
    Arena& arena = inquiry_.arena;
    rows = KeepRows(rows, arena.Allocate<uint32_t>(rows.size()), [&](uint32_t row) {
      if (left.IsNull(row) != right.IsNull(row)) verdicts[row] = Verdict::kUnequal;
      return verdicts[row] == Verdict::kEqual && !left.IsNull(row);
    });
    if (type.id == TypeId::kRow && !may_be_binary_rows_) {
      for (size_t i = 0; i < type.children.size(); ++i) {
        Compare(type.children[i], {left.column.fields[i], left.mask},
                {right.column.fields[i], right.mask}, rows);
      }
      return;
    }
    Form form =
        left.column.java_objects || right.column.java_objects ? Form::kObjects : Form::kBinary;
    if (mixed_) form = Form::kUnknown;
    Equality equality(type, Equality::Rule::kSql, form, inquiry_);
    const DatumReader lefts(type, left, rows, arena);
    const DatumReader rights(type, right, rows, arena);
    for (const uint32_t row : rows) {
      verdicts[row] = static_cast<Verdict>(equality.Equal(lefts(row), rights(row)));
      if (inquiry_.TakeDoubt()) verdicts[row] = Verdict::kInDoubt;
    }
  }

  Verdict* verdicts;

 private:
  Inquiry inquiry_;
  bool mixed_;
  bool may_be_binary_rows_;
};

MaybeBinding BindEquality(const CallSite& site, Verdict wanted, bool takes_nulls) {
  const Type& type = site.operand_type(0);
  const bool is_opaque = type.id == TypeId::kRaw || type.id == TypeId::kVariant;
  if (!(HasParts(type) || is_opaque) || !IsInteroperable(type, site.operand_type(1))) {
    return std::nullopt;
  }
  const bool mixed = MixesForms(site);
  const bool both_mixed = site.operands[0].mixes_forms && site.operands[1].mixes_forms;
  const auto kernel = [=](KernelCall& call) {
    const Selection rows = call.BeginStrict(takes_nulls ? 0b11 : 0);
    ColumnComparison comparison(call, mixed, both_mixed);
    comparison.Compare(type, call.operands[0], call.operands[1], rows);
    ForRows(call, rows, [&](uint32_t row) -> Partial<bool> {
      if (comparison.verdicts[row] == Verdict::kInDoubt) return kLeaveToJvm;
      return comparison.verdicts[row] == wanted;
    });
  };
  return Binding{kernel, {.can_defer = mixed}};
}

template <Verdict kWanted, bool kTakesNulls>
MaybeBinding Bind(const CallSite& site) {
  return BindEquality(site, kWanted, kTakesNulls);
}

}  // namespace
}  // namespace millrace::collection

void millrace::RegisterCollectionComparisons(FunctionRegistry& registry) {
  using namespace collection;
  registry.Add("=", 2, Bind<Verdict::kEqual, false>);
  registry.Add("<>", 2, Bind<Verdict::kUnequal, false>);
  registry.Add("IS NOT DISTINCT FROM", 2, Bind<Verdict::kEqual, true>);
  registry.Add("IS DISTINCT FROM", 2, Bind<Verdict::kUnequal, true>);
}
