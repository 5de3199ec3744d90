// The functions of arrays that ask which elements are equal. To all of them NULLs are. Each follows
// the class of its name in Flink's runtime.functions.scalar.
#include "functions/collection/equality.h"
#include "functions/collection/families.h"

namespace millrace::collection {
namespace {

using Rule = Equality::Rule;

// One run of such a function, whose first operand is an array.
struct Run {
  Run(KernelCall& kernel_call, const Type& element_type, Rule rule, bool mixed)
      : call(kernel_call),
        element(element_type),
        inquiry(call),
        equality(element, rule, FormOfOperands(call, mixed), inquiry),
        form(equality.element_form()) {}

  ArrayView array(size_t operand, uint32_t row) const {
    return ArrayView(Reader<std::string_view>(call.operands[operand])(row));
  }

  template <typename Body>
  void ForSureRows(Selection rows, Body body) {
    ForRows(call, rows, [&](uint32_t row) -> Partial<decltype(body(row))> {
      const auto result = body(row);
      if (inquiry.TakeDoubt()) return kLeaveToJvm;
      return result;
    });
  }

  void InsertAll(ArrayView values, DatumSet& set) const {
    for (uint32_t i = 0; i < values.size(); ++i) set.Insert(values.Get(form, i));
  }

  KernelCall& call;
  const Type& element;
  Inquiry inquiry;
  Equality equality;
  ElementForm form;
};

void Contains(Run& run) {
  const Selection rows = run.call.BeginStrict(0b10);
  const DatumReader needles(run.element, run.call.operands[1], rows, run.call.arena);
  run.ForSureRows(rows, [&](uint32_t row) {
    const ArrayView array = run.array(0, row);
    return run.equality.Find(array, needles(row)) < array.size();
  });
}

void Position(Run& run) {
  const Selection rows = run.call.BeginStrict();
  const DatumReader needles(run.element, run.call.operands[1], rows, run.call.arena);
  run.ForSureRows(rows, [&](uint32_t row) {
    const ArrayView array = run.array(0, row);
    const uint32_t index = run.equality.Find(array, needles(row));
    return index < array.size() ? index + 1 : 0;
  });
}

void Remove(Run& run) {
  const Selection rows = run.call.BeginStrict(0b10);
  const DatumReader needles(run.element, run.call.operands[1], rows, run.call.arena);
  const Reader<std::string_view> arrays(run.call.operands[0]);
  DatumList kept(run.call.arena);
  run.ForSureRows(rows, [&](uint32_t row) {
    const ArrayView array(arrays(row));
    if (run.equality.Find(array, needles(row)) == array.size()) return arrays(row);
    kept.Clear();
    for (uint32_t i = 0; i < array.size(); ++i) {
      const Datum element = array.Get(run.form, i);
      if (!run.equality.EqualOrBothNull(element, needles(row))) kept.Add(element);
    }
    return kept.Encode(run.form);
  });
}

void Union(Run& run) {
  DatumSet set(run.equality);
  run.ForSureRows(run.call.BeginStrict(), [&](uint32_t row) {
    set.Clear();
    for (size_t i = 0; i < run.call.operands.size(); ++i) run.InsertAll(run.array(i, row), set);
    return set.members().Encode(run.form);
  });
}

void Except(Run& run) {
  DatumSet set(run.equality);
  run.ForSureRows(run.call.BeginStrict(), [&](uint32_t row) {
    set.Clear();
    run.InsertAll(run.array(1, row), set);
    const size_t excluded = set.members().size();
    run.InsertAll(run.array(0, row), set);
    return EncodeArray(run.form, set.members().items().subspan(excluded), run.call.arena);
  });
}

void Intersect(Run& run) {
  DatumSet allowed(run.equality);
  DatumSet common(run.equality);
  run.ForSureRows(run.call.BeginStrict(), [&](uint32_t row) {
    allowed.Clear();
    common.Clear();
    run.InsertAll(run.array(1, row), allowed);
    const ArrayView array = run.array(0, row);
    for (uint32_t i = 0; i < array.size(); ++i) {
      const Datum element = array.Get(run.form, i);
      if (allowed.Contains(element)) common.Insert(element);
    }
    return common.members().Encode(run.form);
  });
}

enum class Second : uint8_t { kElement, kArray };

MaybeBinding BindRun(const CallSite& site, void (*body)(Run&), Second second, Rule rule) {
  const Type& array = site.operand_type(0);
  if (array.id != TypeId::kArray) return std::nullopt;
  const Type& element = array.children[0];
  const bool gives_array = site.type.id == TypeId::kArray;
  if (!IsStoredAlike(array, gives_array ? site.type : array) ||
      !AreStoredAs(site, 1, site.operands.size(), second == Second::kArray ? array : element)) {
    return std::nullopt;
  }
  // Only the object's class knows its hash code.
  if (rule == Rule::kSqlInHashSet && element.id == TypeId::kRaw) return std::nullopt;
  KernelTraits traits = gives_array ? NewArrayTraits(array) : KernelTraits{};
  traits.can_defer = HasParts(element);
  return Binding{[=, mixed = MixesForms(site)](KernelCall& call) {
                   Run run(call, element, rule, mixed);
                   body(run);
                 },
                 traits};
}

template <void (*kBody)(Run&), Second kSecond, Rule kRule = Rule::kSql>
MaybeBinding Bind(const CallSite& site) {
  return BindRun(site, kBody, kSecond, kRule);
}

}  // namespace
}  // namespace millrace::collection

void millrace::RegisterArraySets(FunctionRegistry& registry) {
  using namespace collection;
  registry.Add("ARRAY_CONTAINS", 2, Bind<Contains, Second::kElement>);
  registry.Add("ARRAY_POSITION", 2, Bind<Position, Second::kElement>);
  registry.Add("ARRAY_REMOVE", 2, Bind<Remove, Second::kElement>);
  registry.Add("ARRAY_DISTINCT", 1, Bind<Union, Second::kArray>);
  registry.Add("ARRAY_UNION", 2, Bind<Union, Second::kArray>);
  registry.Add("ARRAY_EXCEPT", 2, Bind<Except, Second::kArray, Rule::kSqlInHashSet>);
  registry.Add("ARRAY_INTERSECT", 2, Bind<Intersect, Second::kArray, Rule::kSqlInHashSet>);
}
