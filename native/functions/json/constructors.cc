// JSON_STRING, JSON_ARRAY, JSON_OBJECT and their operand JSON. Flink counterparts: their CallGens.
// The first three leave rows to the JVM only if it can compute their operands too: it would quote
// a column that is JSON already.
#include <algorithm>
#include <limits>
#include <utility>

#include "functions/ascii.h"
#include "functions/json/document_printer.h"
#include "functions/json/families.h"
#include "functions/json/value_printer.h"
#include "functions/room.h"
#include "functions/text_buffer.h"

namespace millrace::json {
namespace {

// An operand that becomes a value.
struct Item {
  size_t operand;
  Shape shape;
  bool is_json;  // It is embedded as it is.
};

bool HasMap(const Shape& shape) {
  return shape.id == TypeId::kMap || shape.id == TypeId::kMultiset ||
         std::ranges::any_of(shape.children, HasMap);
}

// A map's keys do not count.
bool HasNotNullPart(const Type& type) {
  const size_t keys = type.id == TypeId::kMap || type.id == TypeId::kMultiset ? 1 : 0;
  return std::ranges::any_of(std::span(type.children).subspan(keys), [](const Type& part) {
    return !part.nullable || HasNotNullPart(part);
  });
}

// Flink reads a part that is NOT NULL without asking whether it is NULL.
bool MayDenyANull(const Type& type, const Vector& value, uint32_t row) {
  if (value.IsNull(row)) return false;
  if (type.id != TypeId::kRow) return HasNotNullPart(type);
  for (size_t i = 0; i < type.children.size(); ++i) {
    const Type& part = type.children[i];
    const Vector field{value.column.fields[i], value.mask};
    if (field.IsNull(row) ? !part.nullable : MayDenyANull(part, field, row)) return true;
  }
  return false;
}

Binding DeferDeniedNulls(const CallSite& site, Binding binding) {
  std::vector<std::pair<size_t, Type>> suspects;
  for (size_t i = 0; i < site.operands.size(); ++i) {
    if (!site.operands[i].repeatable) return binding;
    if (HasNotNullPart(site.operand_type(i))) suspects.emplace_back(i, site.operand_type(i));
  }
  if (suspects.empty()) return binding;
  binding.traits.can_fail = binding.traits.can_defer = true;
  binding.kernel = [suspects, kernel = std::move(binding.kernel)](KernelCall& call) {
    kernel(call);
    for (const uint32_t row : call.rows) {
      if (call.failure && row == call.failed_row) return;
      const auto denies = [&](const auto& suspect) {
        return MayDenyANull(suspect.second, call.operands[suspect.first], row);
      };
      if (!call.result.IsNull(row) && std::ranges::any_of(suspects, denies) &&
          call.result.data<std::string_view>()[row].find("null") != std::string_view::npos) {
        call.Defer(row);
      }
    }
  };
  return binding;
}

class Constructor {
 public:
  // The values are every `stride`th operand from `first` on. A symbol precedes any but the first.
  static std::optional<Constructor> Of(const CallSite& site, size_t first, size_t stride) {
    Constructor constructor;
    if (first > 0) {
      if (site.literal(0) == nullptr) return std::nullopt;
      constructor.skips_nulls_ = site.literal(0)->text() == "ABSENT";
    }
    for (size_t i = first; i < site.operands.size(); i += stride) {
      std::optional<Shape> shape = Shape::Of(site.operand_type(i));
      if (!shape) return std::nullopt;
      const std::string_view call = site.operands[i].call;
      constructor.items_.push_back(
          {i, std::move(*shape), call == "JSON" || call == "JSON_ARRAY" || call == "JSON_OBJECT"});
    }
    return constructor;
  }

  Binding Bind(void (Constructor::*run)(KernelCall&) const) const {
    const bool can_fail = std::ranges::any_of(items_, HasMap, &Item::shape);
    return {[self = *this, run](KernelCall& call) { (self.*run)(call); },
            {.can_fail = can_fail, .java_objects = true}};
  }

  void String(KernelCall& call) const {
    ForRows(call, call.BeginStrict(),
            [&](uint32_t row, ValuePrinter& printer) { Append(call, items_[0], row, printer); });
  }

  void Array(KernelCall& call) const {
    call.Begin();
    ForRows(call, call.rows, [&](uint32_t row, ValuePrinter& printer) {
      TextBuffer& out = printer.out();
      out.Append('[');
      for (const Item& item : items_) {
        if (IsSkipped(call, item, row)) continue;
        if (out.size() > 1) out.Append(',');
        Append(call, item, row, printer);
      }
      out.Append(']');
    });
  }

  void Object(KernelCall& call) const {
    const std::span labels(call.arena.Allocate<Label>(items_.size()), items_.size());
    const bool same_names = std::ranges::all_of(
        items_, [&](const Item& item) { return call.operands[item.operand - 1].is_scalar(); });
    call.Begin();
    ForRows(call, call.rows, [&](uint32_t row, ValuePrinter& printer) {
      if (!same_names || row == call.rows.front()) ReadNames(call, row, labels);
      ObjectWriter object(printer.out());
      for (const Label& label : labels) {
        const Item& item = items_[label.index];
        if (IsSkipped(call, item, row)) continue;
        object.BeginMember(label.name);
        Append(call, item, row, printer);
      }
      object.End();
    });
  }

 private:
  template <typename Print>
  static void ForRows(KernelCall& call, Selection rows, Print print) {
    ValuePrinter printer(call.host.jvm(), call.arena);
    for (const uint32_t row : rows) {
      try {
        print(row, printer);
        SpendRoom(call, printer.out().size());
      } catch (const UserError&) {
        return call.Fail(row, std::current_exception());
      }
      call.result.data<std::string_view>()[row] = printer.out().Finish();
    }
  }

  static void Append(const KernelCall& call, const Item& item, uint32_t row,
                     ValuePrinter& printer) {
    const Vector& operand = call.operands[item.operand];
    if (item.is_json && !operand.IsNull(row)) {
      printer.out().Append(Reader<std::string_view>(operand)(row));
    } else {
      printer.Append(item.shape, operand.column, row & operand.mask);
    }
  }

  bool IsSkipped(const KernelCall& call, const Item& item, uint32_t row) const {
    return skips_nulls_ && call.operands[item.operand].IsNull(row);
  }

  void ReadNames(KernelCall& call, uint32_t row, std::span<Label> labels) const {
    for (uint32_t i = 0; i < labels.size(); ++i) {
      const Reader<std::optional<std::string_view>> name(call.operands[items_[i].operand - 1]);
      labels[i] = {RepairUtf8(name(row).value_or(""), call.arena), i};
    }
    SortLabels(labels);
  }

  std::vector<Item> items_;
  bool skips_nulls_ = false;
};

void Normalize(KernelCall& call) {
  Document document(call.host, call.arena);
  DocumentPrinter printer(document, call.arena);
  ApplyToRows(call, [&](std::string_view text) -> Partial<std::string_view> {
    text = WithoutOuterBlanks(text);
    if (text.empty()) return std::nullopt;
    if (document.Read(text) != Verdict::kValid) return kLeaveToJvm;
    return printer.Print(kRoot);
  });
}

MaybeBinding BindJson(const CallSite& site) {
  if (!site.operand_type(0).is_text()) return std::nullopt;
  return Binding{Normalize, {.can_fail = true, .can_defer = true, .java_objects = true}};
}

MaybeBinding BindString(const CallSite& site) {
  const std::optional<Constructor> constructor = Constructor::Of(site, 0, 1);
  if (!constructor) return std::nullopt;
  return DeferDeniedNulls(site, constructor->Bind(&Constructor::String));
}

MaybeBinding BindArray(const CallSite& site) {
  const std::optional<Constructor> constructor = Constructor::Of(site, 1, 1);
  if (!constructor) return std::nullopt;
  return DeferDeniedNulls(site, constructor->Bind(&Constructor::Array));
}

MaybeBinding BindObject(const CallSite& site) {
  for (size_t i = 1; i < site.operands.size(); i += 2) {
    if (!site.operand_type(i).is_text()) return std::nullopt;
  }
  const std::optional<Constructor> constructor = Constructor::Of(site, 2, 2);
  if (!constructor) return std::nullopt;
  return DeferDeniedNulls(site, constructor->Bind(&Constructor::Object));
}

}  // namespace

void RegisterConstructors(FunctionRegistry& registry) {
  constexpr size_t kAny = std::numeric_limits<size_t>::max();
  registry.Add("JSON", 1, BindJson);
  registry.Add("JSON_STRING", 1, BindString);
  registry.Add("JSON_ARRAY", 1, kAny, BindArray);
  registry.Add("JSON_OBJECT", 1, kAny, BindObject);
}

}  // namespace millrace::json
