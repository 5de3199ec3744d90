#include "formats/avro/program.h"

#include <algorithm>
#include <memory>
#include <optional>
#include <vector>

#include "core/errors.h"
#include "formats/avro/binary.h"

// NOLINTBEGIN(misc-no-recursion): the recursion follows the plan, whose depth is bounded.
namespace millrace::avro {
namespace {

constexpr uint32_t kEnvelopeFields = 3;

// Where a value goes.
struct Target {
  bool is_demanded() const { return column != nullptr && column->is_demanded(); }
  Target Part(size_t index) const {
    return {.column = column == nullptr ? nullptr : &column->parts()[index]};
  }

  ColumnBuilder* column = nullptr;
  ColumnBuilder* envelope_op = nullptr;  // Set if the value is an envelope of such rows.
  std::optional<uint32_t> image = {};
};

class Compiler {
 public:
  explicit Compiler(Arena& arena) : arena_(arena) {}

  const Step* Compile(const Plan& plan, Target target) {
    Add(plan, target);
    Step* steps = arena_.Allocate<Step>(steps_.size());
    std::uninitialized_copy(steps_.begin(), steps_.end(), steps);
    return steps;
  }

 private:
  void Add(const Plan& plan, Target target) {
    const size_t index = steps_.size();
    const std::optional<uint32_t> null = plan.BranchOfTwo(Kind::kNull);
    if (const auto other = null ? null : plan.BranchOfTwo(Kind::kError)) {
      Add(plan.parts[1 - *other], target);
      steps_[index].value_tag = static_cast<int16_t>(2 * (1 - *other));
      if (null) steps_[index].null_tag = static_cast<int16_t>(2 * *null);
      return;
    }
    steps_.emplace_back();
    if (!Fits(plan, target)) return;
    Step step{.source = plan.kind, .to = target.column};
    step.op = plan.parts.empty() && plan.kind != Kind::kRecord ? ScalarOp(plan, target, step)
                                                               : AddParts(plan, target, step);
    step.size = static_cast<uint32_t>(steps_.size() - index);
    steps_[index] = step;
  }

  static bool Fits(const Plan& plan, Target target) {
    if (target.envelope_op == nullptr) {
      return target.column == nullptr || plan.Fits(target.column->type());
    }
    return plan.kind == Kind::kUnion ||
           (plan.kind == Kind::kRecord && plan.size == kEnvelopeFields);
  }

  Op ScalarOp(const Plan& plan, Target target, Step& step) {
    const auto pass_bytes = [&](uint32_t count) {
      step.count = count;
      return Op::kPassFixed;
    };
    const bool demanded = target.is_demanded();
    // A decimal of no bytes fails, demanded or not.
    const bool decimal = target.column != nullptr && target.column->type().id == TypeId::kDecimal;
    const auto number = [&](Op same, Layout layout) {
      const bool converts = plan.kind != plan.read_as || target.column->type().layout() != layout;
      return converts ? Op::kConvert : same;
    };
    switch (plan.kind) {
      case Kind::kNull:
        return pass_bytes(0);
      case Kind::kBoolean:
        return demanded ? Op::kBoolean : pass_bytes(1);
      case Kind::kInt:
        return demanded ? number(Op::kInt, Layout::kBits32) : Op::kPassInt;
      case Kind::kLong:
        return demanded ? number(Op::kLong, Layout::kBits64) : Op::kPassLong;
      case Kind::kFloat:
        return demanded ? number(Op::kFloat, Layout::kBits32) : pass_bytes(sizeof(float));
      case Kind::kDouble:
        return demanded ? Op::kDouble : pass_bytes(sizeof(double));
      case Kind::kString:
      case Kind::kBytes:
        if (decimal) return Op::kDecimal;
        if (!demanded) return Op::kPassBytes;
        return plan.read_as == Kind::kString ? Op::kText : Op::kBinary;
      case Kind::kFixed:
        step.count = plan.size;
        return demanded || decimal ? Op::kFixed : Op::kPassFixed;
      case Kind::kEnum:
        step.count = static_cast<uint32_t>(plan.symbols.size());
        step.strings = Keep(plan.symbols);
        return Op::kEnum;
      case Kind::kAgain:
        MILLRACE_CHECK(plan.size < records_.size(), "an Avro plan refers to no record");
        step.count = static_cast<uint32_t>(steps_.size() - 1 - records_.rbegin()[plan.size]);
        return Op::kPassAgain;
      default:
        return Op::kUnsure;
    }
  }

  Op AddParts(const Plan& plan, Target target, Step& step) {
    switch (plan.kind) {
      case Kind::kArray:
        Add(plan.parts[0], target.Part(0));
        return target.is_demanded() ? Op::kArray : Op::kPassItems;
      case Kind::kMap: {
        // Keys are ordered by their own bytes, before anything repairs them.
        const Step kept_key{.op = Op::kBinary, .to = target.Part(0).column};
        steps_.push_back(target.is_demanded() ? kept_key : Step{.op = Op::kPassBytes});
        Add(plan.parts[0], target.Part(1));
        if (!target.is_demanded()) return Op::kPassItems;
        return plan.string_keys ? Op::kMapOfStringKeys : Op::kMap;
      }
      case Kind::kUnion:
        for (const Plan& branch : plan.parts) Add(branch, target);
        step.count = static_cast<uint32_t>(plan.parts.size());
        return Op::kUnion;
      default:
        records_.push_back(steps_.size() - 1);
        for (const Plan& field : plan.parts) AddField(field, FieldTarget(field, target));
        records_.pop_back();
        if (target.envelope_op != nullptr) step.to = nullptr;
        step.count = target.image.value_or(0);
        return target.image ? Op::kImage : Op::kRecord;
    }
  }

  static Target FieldTarget(const Plan& field, Target record) {
    if (!field.position) return {};
    if (record.envelope_op == nullptr) return record.Part(*field.position);
    if (*field.position == kEnvelopeFields - 1) return {.column = record.envelope_op};
    return {.column = record.column, .image = field.position};
  }

  void AddField(const Plan& field, Target target) {
    if (!field.default_bytes) return Add(field, target);
    const size_t index = steps_.size();
    steps_.push_back({.op = Op::kDefault, .strings = Keep({&*field.default_bytes, 1})});
    Add(field, target);
    steps_[index].size = static_cast<uint32_t>(steps_.size() - index);
  }

  const std::string_view* Keep(std::span<const std::string> strings) {
    auto* views = arena_.Allocate<std::string_view>(strings.size());
    for (size_t i = 0; i < strings.size(); ++i) {
      char* bytes = arena_.AllocateZeroed<char>(strings[i].size() + kLookAhead);
      std::ranges::copy(strings[i], bytes);
      std::construct_at(views + i, bytes, strings[i].size());
    }
    return views;
  }

  Arena& arena_;
  std::vector<Step> steps_;
  std::vector<size_t> records_;  // The steps of those that are open.
};

}  // namespace

const Step* Compile(const Plan& plan, ColumnBuilder& row, Arena& arena) {
  return Compiler(arena).Compile(plan, {.column = &row});
}

const Step* CompileEnvelope(const Plan& plan, ColumnBuilder& row, ColumnBuilder& op, Arena& arena) {
  return Compiler(arena).Compile(plan, {.column = &row, .envelope_op = &op});
}

}  // namespace millrace::avro
// NOLINTEND(misc-no-recursion)
