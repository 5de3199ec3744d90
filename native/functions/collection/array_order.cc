// ARRAY_SORT, ARRAY_MAX and ARRAY_MIN, which know elements only by SQL's >. Each follows the class
// of its name in Flink's runtime.functions.scalar.
#include <algorithm>
#include <cmath>

#include "functions/collection/equality.h"
#include "functions/collection/families.h"
#include "functions/collection/tim_sort.h"
#include "functions/text.h"

namespace millrace::collection {
namespace {

class Order {
 public:
  Order(const Type& type, Form form, Inquiry& inquiry)
      : element_(ElementForm::Of(type)),
        form_(type.is_text() ? form : Form::kBinary),
        inquiry_(inquiry) {}

  ElementForm element_form() const { return element_; }

  // Requires: neither is NULL.
  bool Greater(const Datum& a, const Datum& b) const {
    switch (element_.kind) {
      case Kind::kBits8:
        return a.as<int8_t>() > b.as<int8_t>();
      case Kind::kBits16:
        return a.as<int16_t>() > b.as<int16_t>();
      case Kind::kBits32:
        return a.as<int32_t>() > b.as<int32_t>();
      case Kind::kBits64:
        return a.as<int64_t>() > b.as<int64_t>();
      case Kind::kFloat:
        return a.as<float>() > b.as<float>();
      case Kind::kDouble:
        return a.as<double>() > b.as<double>();
      case Kind::kNanos:
        return a.bits[0] == b.bits[0] ? a.bits[1] > b.bits[1] : a.as<int64_t>() > b.as<int64_t>();
      case Kind::kWideDecimal:
        return a.as<Int128>() > b.as<Int128>();
      default:
        return GreaterString(a.bytes(), b.bytes());
    }
  }

  bool IsNan(const Datum& value) const {
    return (element_.kind == Kind::kFloat && std::isnan(value.as<float>())) ||
           (element_.kind == Kind::kDouble && std::isnan(value.as<double>()));
  }

 private:
  using Kind = ElementForm::Kind;

  bool GreaterString(std::string_view a, std::string_view b) const {
    const bool greater = CompareText(a, b, form_ == Form::kObjects) > 0;
    if (form_ == Form::kUnknown && greater != (CompareText(a, b, true) > 0)) inquiry_.Doubt();
    return greater;
  }

  ElementForm element_;
  Form form_;
  Inquiry& inquiry_;
};

bool HasOrder(const Type& array) {
  if (array.id != TypeId::kArray) return false;
  const TypeId id = array.children[0].id;
  return id >= TypeId::kBoolean && id <= TypeId::kIntervalDayTime;
}

// By default it ascends, with NULLs as the least values.
void Sort(KernelCall& call, bool mixed) {
  Inquiry inquiry(call);
  const Order order(call.type.children[0], FormOfOperands(call, mixed), inquiry);
  bool ascends = true;
  bool nulls_first = true;
  const auto compare = [&](const Datum& a, const Datum& b) {
    if (!a.is_null && !b.is_null) return order.Greater(a, b) == ascends ? 1 : -1;
    if (a.is_null == b.is_null) return 0;
    return a.is_null == nulls_first ? -1 : 1;
  };
  TimSort sorter(compare, call.arena);
  DatumList list(call.arena);
  const Reader<std::string_view> arrays(call.operands[0]);
  ForRows(call, call.BeginStrict(), [&](uint32_t row) -> Partial<std::string_view> {
    if (call.operands.size() > 1) {
      ascends = Reader<uint8_t>(call.operands[1])(row) != 0;
      nulls_first = Reader<uint8_t>(call.operands.back())(row) != 0;
    }
    list.Clear();
    list.AddAll(order.element_form(), ArrayView(arrays(row)));
    if (list.size() >= kLeastMerged) {
      if (list.size() > kMaxBatchRows) call.host.CheckCancelled();
      const auto is_nan = [&](const Datum& value) { return order.IsNan(value); };
      if (std::ranges::any_of(list.items(), is_nan)) return kLeaveToJvm;
    }
    const bool sorted = sorter.Sort(list.items());
    if (inquiry.TakeDoubt() || !sorted) return kLeaveToJvm;
    return list.Encode(order.element_form());
  });
}

MaybeBinding BindSort(const CallSite& site) {
  if (!HasOrder(site.type) || !AreStoredAs(site, 0, 1, site.type) ||
      !AreStoredAs(site, 1, site.operands.size(), Type::Of(TypeId::kBoolean))) {
    return std::nullopt;
  }
  KernelTraits traits = NewArrayTraits(site.type);
  traits.can_fail = traits.can_defer = true;
  return Binding{[mixed = MixesForms(site)](KernelCall& call) { Sort(call, mixed); }, traits};
}

// The first of equals wins, and so does a NaN that comes first.
void PickExtreme(KernelCall& call, bool greatest, bool mixed) {
  Inquiry inquiry(call);
  const Order order(call.type, FormOfOperands(call, mixed), inquiry);
  const Reader<std::string_view> arrays(call.operands[0]);
  PickedElements picked(call);
  for (const uint32_t row : PresentRows(call)) {
    const ArrayView array(arrays(row));
    Datum best;
    for (uint32_t i = 0; i < array.size(); ++i) {
      const Datum value = array.Get(order.element_form(), i);
      if (value.is_null) continue;
      if (best.is_null || (greatest ? order.Greater(value, best) : order.Greater(best, value))) {
        best = value;
        picked.Pick(row, array.data(), i);
      }
    }
    if (inquiry.TakeDoubt()) call.Defer(row);
  }
  picked.Finish(call.operands[0].column.java_objects);
}

template <bool kGreatest>
MaybeBinding BindExtreme(const CallSite& site) {
  const Type& array = site.operand_type(0);
  if (!HasOrder(array) || !IsStoredAlike(array.children[0], site.type)) return std::nullopt;
  const bool mixed = MixesForms(site) && site.type.is_text();
  return Binding{[mixed](KernelCall& call) { PickExtreme(call, kGreatest, mixed); },
                 {.can_defer = mixed, .mixes_forms = mixed}};
}

}  // namespace
}  // namespace millrace::collection

void millrace::RegisterArrayOrder(FunctionRegistry& registry) {
  using namespace collection;
  registry.Add("ARRAY_SORT", 1, 3, BindSort);
  registry.Add("ARRAY_MAX", 1, BindExtreme<true>);
  registry.Add("ARRAY_MIN", 1, BindExtreme<false>);
}
