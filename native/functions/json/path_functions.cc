// JSON_EXISTS, JSON_VALUE and JSON_QUERY. Flink counterparts: SqlJsonUtils, JsonValueCallGen and
// JsonQueryCallGen. A row on which they throw is left to the JVM.
#include <charconv>
#include <map>
#include <memory>
#include <string>
#include <type_traits>

#include "core/binary_collections.h"
#include "functions/json/document_printer.h"
#include "functions/json/families.h"
#include "functions/json/path_finder.h"
#include "functions/json/variant_text.h"
#include "functions/number/float_text.h"
#include "functions/number/number_text.h"

namespace millrace::json {
namespace {

using enum Token::Kind;
using Outcome = Match::Outcome;

// A literal path, or the latest ones of a column.
class Paths {
 public:
  // Null if the first two operands leave the call to the JVM.
  static std::shared_ptr<Paths> Of(const CallSite& site) {
    const Type& document = site.operand_type(0);
    if (!document.is_text() && document.id != TypeId::kVariant) return nullptr;
    if (!site.operand_type(1).is_text()) return nullptr;
    auto paths = std::make_shared<Paths>();
    paths->of_variants = document.id == TypeId::kVariant;
    if (const Literal* literal = site.literal(1)) {
      paths->literal_ = Path::Parse(literal->text());
      if (paths->literal_->status == Path::Status::kUnsupported) return nullptr;
    }
    return paths;
  }

  // Valid until the next call.
  const Path& Get(std::string_view text) { return literal_ ? *literal_ : Remembered(text); }

  // Flink's code reads any operand's toString(), which for a VARIANT is JSON.
  bool of_variants = false;

 private:
  static constexpr size_t kMaxRememberedBytes = 16 << 10;

  const Path& Remembered(std::string_view text) {
    if (const auto found = parsed_.find(text); found != parsed_.end()) return found->second;
    if (parsed_bytes_ > kMaxRememberedBytes) {
      parsed_.clear();
      parsed_bytes_ = 0;
    }
    parsed_bytes_ += text.size();
    return parsed_.emplace(text, Path::Parse(text)).first->second;
  }

  std::optional<Path> literal_;
  std::map<std::string, Path, std::less<>> parsed_;
  size_t parsed_bytes_ = 0;
};

// What one run of a kernel works with.
struct Search {
  Search(KernelCall& call, Paths& of_call)
      : paths(of_call),
        finder(call.host, call.arena),
        document(finder.document()),
        printer(document, call.arena),
        variants(call.host, call.arena),
        elements(call.arena),
        arena(call.arena) {}

  Match Find(std::string_view operand, std::string_view path_text) {
    path = &paths.Get(path_text);
    const std::optional<std::string_view> text =
        paths.of_variants ? variants.Print(operand) : operand;
    return text ? finder.Find(*text, *path) : Match{Outcome::kUnknown};
  }
  // For a match of the wrong kind.
  Outcome Miss() const { return Match::Miss(*path).outcome; }

  Paths& paths;
  const Path* path = nullptr;
  PathFinder finder;
  Document& document;
  DocumentPrinter printer;
  VariantPrinter variants;
  ArenaVector<Datum> elements;
  Arena& arena;
};

// The result of ON EMPTY or ON ERROR.
template <typename T>
struct Fallback {
  Partial<T> Get() const {
    if (in_jvm) return kLeaveToJvm;
    return value ? Partial<T>(T(*value)) : std::nullopt;
  }

  std::optional<std::conditional_t<std::is_same_v<T, std::string_view>, std::string, T>> value = {};
  bool in_jvm = false;
};

template <typename T>
struct Fallbacks {
  Partial<T> Get(Outcome outcome) const {
    if (outcome == Outcome::kUnknown) return kLeaveToJvm;
    return (outcome == Outcome::kEmpty ? on_empty : on_error).Get();
  }
  bool any_in_jvm() const { return on_empty.in_jvm || on_error.in_jvm; }

  Fallback<T> on_empty;
  Fallback<T> on_error;
};

// `result(search, node)` gives the result for a match.
template <typename T, typename Result>
MaybeBinding BindSearch(const CallSite& site, const Fallbacks<T>& fallbacks, bool result_can_fail,
                        Result result) {
  const std::shared_ptr<Paths> paths = Paths::Of(site);
  if (paths == nullptr) return std::nullopt;
  const auto kernel = [paths, fallbacks, result](KernelCall& call) {
    Search search(call, *paths);
    ApplyToRows(call, [&](std::string_view operand, std::string_view path) -> Partial<T> {
      const Match match = search.Find(operand, path);
      return match.found() ? result(search, match.node, fallbacks) : fallbacks.Get(match.outcome);
    });
  };
  // A malformed variant throws, and so does a filter, for a class that Flink's jars lack.
  const bool operands_can_fail = paths->of_variants || site.literal(1) == nullptr;
  return Binding{kernel,
                 {.can_fail = operands_can_fail || result_can_fail || fallbacks.any_in_jvm(),
                  .can_defer = true,
                  .java_objects = std::is_same_v<T, std::string_view>}};
}

std::string_view SymbolAt(const CallSite& site, size_t index) {
  const Literal* literal = index < site.operands.size() ? site.literal(index) : nullptr;
  if (literal == nullptr || site.operand_type(index).id != TypeId::kNull) return "";
  return literal->text();
}

MaybeBinding BindExists(const CallSite& site) {
  const std::string_view on_error = site.operands.size() == 2 ? "FALSE" : SymbolAt(site, 2);
  if (on_error.empty()) return std::nullopt;
  Fallbacks<bool> fallbacks{.on_empty = {false}, .on_error = {.in_jvm = on_error == "ERROR"}};
  if (on_error != "UNKNOWN") fallbacks.on_error.value = on_error == "TRUE";
  return BindSearch(site, fallbacks, false,
                    [](Search&, Node, const Fallbacks<bool>&) { return Partial<bool>(true); });
}

// Flink casts the Java object that Jackson made, so that an integer is no DOUBLE.
template <typename T>
Partial<T> ScalarAs(Search& search, Node node) {
  const Token& token = search.document[node];
  if constexpr (std::is_same_v<T, std::string_view>) {
    return search.printer.PrintScalar(node);
  } else if constexpr (std::is_same_v<T, bool>) {
    if (token.kind != kBoolean) return kLeaveToJvm;
    return *token.data == 't';
  } else if constexpr (std::is_same_v<T, int32_t>) {
    int32_t value = 0;
    if (token.kind != kInteger ||
        std::from_chars(token.data, token.data + token.size, value).ec != std::errc()) {
      return kLeaveToJvm;
    }
    return value;
  } else {
    if (token.kind != kReal) return kLeaveToJvm;
    const std::optional<double> value = ParseDouble(token.text());
    // A BigDecimal has no negative zero.
    return value == 0.0 ? ParseDouble(search.printer.PrintScalar(node)) : value;
  }
}

// A DEFAULT goes through the same casts, or through String.valueOf.
template <typename T>
Fallback<T> DefaultAt(const CallSite& site, size_t index) {
  const Literal* literal = site.literal(index);
  const Type& type = site.operand_type(index);
  if (literal == nullptr) return {.in_jvm = true};
  const auto integer = static_cast<int64_t>(literal->integer());
  if constexpr (std::is_same_v<T, std::string_view>) {
    if (type.is_text()) return {literal->text()};
    if (type.id == TypeId::kBoolean) return {integer != 0 ? "true" : "false"};
    if (type.id >= TypeId::kTinyInt && type.id <= TypeId::kBigInt) return {std::to_string(integer)};
    if (type.id == TypeId::kDecimal) {
      char room[kMaxDecimalText];
      return {std::string(room, WriteDecimal({literal->integer(), type.scale}, room))};
    }
  } else if constexpr (!std::is_same_v<T, double>) {
    if (type.id == SqlTypeOf<T>::value) return {static_cast<T>(integer)};
  }
  return {.in_jvm = true};
}

// Each clause is NULL, ERROR or DEFAULT and a value, and then EMPTY or ERROR. The first counts.
template <typename T>
MaybeBinding BindValueAs(const CallSite& site) {
  std::optional<Fallback<T>> on_empty;
  std::optional<Fallback<T>> on_error;
  for (size_t i = 2; i < site.operands.size(); i += 2) {
    const std::string_view behaviour = SymbolAt(site, i);
    Fallback<T> fallback{.in_jvm = behaviour == "ERROR"};
    if (behaviour == "DEFAULT" && ++i < site.operands.size()) fallback = DefaultAt<T>(site, i);
    const std::string_view occasion = SymbolAt(site, i + 1);
    if (behaviour.empty() || occasion.empty()) return std::nullopt;
    std::optional<Fallback<T>>& clause = occasion == "EMPTY" ? on_empty : on_error;
    if (!clause) clause = fallback;
  }
  const Fallbacks<T> clauses{on_empty.value_or(Fallback<T>{}), on_error.value_or(Fallback<T>{})};
  return BindSearch(site, clauses, !std::is_same_v<T, std::string_view>,
                    [](Search& search, Node node, const Fallbacks<T>& fallbacks) {
                      return search.document[node].is_container() ? fallbacks.Get(search.Miss())
                                                                  : ScalarAs<T>(search, node);
                    });
}

MaybeBinding BindValue(const CallSite& site) {
  switch (site.type.id) {
    case TypeId::kVarchar:
      return BindValueAs<std::string_view>(site);
    case TypeId::kBoolean:
      return BindValueAs<bool>(site);
    case TypeId::kInt:
      return BindValueAs<int32_t>(site);
    case TypeId::kDouble:
      return BindValueAs<double>(site);
    default:
      return std::nullopt;
  }
}

// For RETURNING ARRAY<STRING>. Empty as for DocumentPrinter::Print.
std::optional<std::string_view> ElementTexts(Search& search, Node array) {
  const Document& document = search.document;
  size_t size = 0;
  search.elements.Resize(0);
  for (Node at = array + 1; at != document.After(array); at = document.After(at)) {
    const Node element = document.Resolve(at);
    const std::optional<std::string_view> text = document[element].is_container()
                                                     ? search.printer.Print(element)
                                                     : search.printer.PrintScalar(element);
    size += text ? text->size() : 0;
    if (!text || size > search.printer.size_limit()) return std::nullopt;
    search.elements.Add(document[element].kind == kNull ? Datum{} : Datum::Of(*text));
  }
  return EncodeArray(ElementForm::OfStrings(), search.elements.From(0), search.arena);
}

Fallback<std::string_view> QueryFallback(std::string_view behaviour, bool returns_array) {
  if (behaviour == "NULL") return {};
  if (behaviour == "EMPTY_OBJECT" && !returns_array) return {"{}"};
  if (behaviour != "EMPTY_ARRAY") return {.in_jvm = true};
  Arena arena;
  return {std::string(returns_array ? EncodeArray(ElementForm::OfStrings(), {}, arena) : "[]")};
}

MaybeBinding BindQuery(const CallSite& site) {
  using Clauses = Fallbacks<std::string_view>;
  const bool returns_array = site.type.id == TypeId::kArray;
  const std::string_view wrapper = SymbolAt(site, 2);
  if (wrapper.empty() || !(returns_array ? site.type.children[0] : site.type).is_text()) {
    return std::nullopt;
  }
  const Clauses clauses{QueryFallback(SymbolAt(site, 3), returns_array),
                        QueryFallback(SymbolAt(site, 4), returns_array)};
  const bool wraps_arrays = wrapper == "WITH_UNCONDITIONAL_ARRAY";
  const bool wraps_others = wrapper != "WITHOUT_ARRAY";
  return BindSearch(site, clauses, false, [=](Search& search, Node node, const Clauses& fallbacks) {
    Document& document = search.document;
    if (document[node].kind == kArray ? wraps_arrays : wraps_others) {
      node = document.AddArray({&node, 1});
    }
    if (!document[node].is_container()) return fallbacks.Get(search.Miss());
    if (returns_array && document[node].kind != kArray) return fallbacks.Get(Outcome::kError);
    const std::optional<std::string_view> result =
        returns_array ? ElementTexts(search, node) : search.printer.Print(node);
    return result ? Partial<std::string_view>(result) : kLeaveToJvm;
  });
}

}  // namespace

void RegisterPathFunctions(FunctionRegistry& registry) {
  registry.Add("JSON_EXISTS", 2, 3, BindExists);
  registry.Add("JSON_VALUE", 2, 64, BindValue);
  registry.Add("JSON_QUERY", 5, BindQuery);
}

}  // namespace millrace::json
