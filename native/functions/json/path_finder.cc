#include "functions/json/path_finder.h"

#include <algorithm>
#include <optional>
#include <utility>

namespace millrace::json {
namespace {

using enum Match::Outcome;
using enum Step::Kind;

constexpr Token::Kind kArray = Token::Kind::kArray;
constexpr Token::Kind kObject = Token::Kind::kObject;

// Scans and repeated indexes multiply the values in hand. The JVM's heap is the limit for a path
// that selects more than this.
constexpr size_t kMaxValuesPerToken = 16;
constexpr size_t kMaxValuesOfAnyDocument = 1 << 16;
constexpr size_t kTokensPerCancellationCheck = 1 << 22;

// Whether it gives at most one value for each. Several names at the end give one object of them.
bool IsDefinite(const Step& step, bool is_last) {
  return step.kind == kLength || step.indexes.size() == 1 ||
         (step.kind == kNames && (is_last || step.names.size() == 1));
}

}  // namespace

PathFinder::PathFinder(Host& host, Arena& arena)
    : host_(host),
      document_(host, arena),
      current_(arena),
      next_(arena),
      items_(arena),
      members_(arena) {}

Match PathFinder::Find(std::string_view text, const Path& path) {
  if (path.status == Path::Status::kUnsupported) return {kUnknown};
  const Verdict verdict = document_.Read(text);
  if (verdict != Verdict::kValid) {
    return verdict == Verdict::kUnknown ? Match{kUnknown} : Match::Miss(path);
  }
  if (path.status == Path::Status::kInvalid || document_[kRoot].kind == Token::Kind::kNull) {
    return {kError};
  }
  const Match match = Follow(path);
  const bool is_null = match.found() && document_[match.node].kind == Token::Kind::kNull;
  return is_null ? Match::Miss(path) : match;
}

Match PathFinder::Follow(const Path& path) {
  value_limit_ = kMaxValuesOfAnyDocument + kMaxValuesPerToken * document_.size();
  current_.Resize(0);
  current_.Add(kRoot);
  bool definite = true;
  for (std::span<const Step> steps = path.steps; !steps.empty(); steps = steps.subspan(1)) {
    const Step& step = steps[0];
    const bool is_last = steps.size() == 1;
    bool fits = true;
    ForEach([&](Node node) { fits = Select(step, node, is_last); });
    if (next_.size() > value_limit_) return {kUnknown};
    if (!fits && definite && !path.lax) return {kError};
    definite = definite && IsDefinite(step, is_last);
    std::swap(current_, next_);
    if (step.kind != kScan) continue;

    const Step& target = steps[1];
    if (steps.size() == 2 && target.names.size() > 1) {
      ForEach([&](Node node) { SelectIfItHasAll(target, node); });
      std::swap(current_, next_);
    } else if (steps.size() > 2 && (target.kind == kIndexes || target.kind == kSlice)) {
      steps = steps.subspan(1);
      ForEach([&](Node node) { SelectScannedElements(steps, node); });
      if (next_.size() > value_limit_) return {kUnknown};
      std::swap(current_, next_);
    }
  }
  if (!definite) return {kFound, document_.AddArray(current_.From(0))};
  return current_.size() == 0 ? Match::Miss(path) : Match{kFound, current_[0]};
}

template <typename Selector>
void PathFinder::ForEach(Selector select) {
  next_.Resize(0);
  for (const Node node : current_.From(0)) {
    select(node);
    if (next_.size() > value_limit_) break;
    unchecked_tokens_ += document_.After(node) - node;
    if (unchecked_tokens_ > kTokensPerCancellationCheck) {
      unchecked_tokens_ = 0;
      host_.CheckCancelled();
    }
  }
}

bool PathFinder::Select(const Step& step, Node node, bool is_last) {
  const Token::Kind kind = document_[node].kind;
  switch (step.kind) {
    case kNames:
      return kind == kObject && SelectNames(step, node, is_last);
    case kIndexes:
    case kSlice:
      if (kind == kArray) SelectElements(step, node);
      return kind == kArray;
    case kWildcard:
      ListChildren(node, next_);
      break;
    case kScan:
      SelectContainers(node);
      break;
    case kLength:
      items_.Resize(0);
      ListChildren(node, items_);
      next_.Add(document_[node].is_container() ? document_.AddCount(items_.size())
                                               : document_.AddNull());
      break;
  }
  return true;
}

bool PathFinder::SelectNames(const Step& step, Node object, bool is_last) {
  const size_t first = next_.size();
  for (const std::string& name : step.names) {
    if (const std::optional<Node> value = document_.FindMember(object, name)) next_.Add(*value);
  }
  if (step.names.size() == 1) return is_last || next_.size() > first;
  if (is_last) {
    value_limit_ -= std::min(value_limit_, next_.size() - first);  // These stay as tokens.
    const Node merged = document_.AddObject(next_.From(first));
    next_.Resize(first);
    next_.Add(merged);
  }
  return true;
}

void PathFinder::SelectElements(const Step& step, Node array) {
  items_.Resize(0);
  ListChildren(array, items_);
  const auto size = static_cast<int64_t>(items_.size());
  const auto select = [&](int64_t index) {
    if (index >= -size && index < size) next_.Add(items_[index < 0 ? size + index : index]);
  };
  for (const int32_t index : step.indexes) select(index);
  if (step.kind != kSlice) return;
  int64_t from = step.from.value_or(0);
  int64_t to = step.to ? *step.to : size;
  // With both bounds, a slice counts through the negative indexes and on to the others.
  if (!step.to && from < 0) from = std::max<int64_t>(size + from, 0);
  if (!step.from && to < 0) to += size;
  for (int64_t index = std::max(from, -size); index < std::min(to, size); ++index) select(index);
}

// A container comes before those within it.
void PathFinder::SelectContainers(Node node) {
  items_.Resize(0);
  items_.Add(node);
  while (items_.size() > 0) {
    const size_t rest = items_.size() - 1;
    const Node visited = items_[rest];
    items_.Resize(rest);
    if (!document_[visited].is_container()) continue;
    next_.Add(visited);
    ListChildren(visited, items_);
    std::ranges::reverse(items_.From(rest));
  }
}

void PathFinder::SelectIfItHasAll(const Step& step, Node node) {
  const auto has = [&](const std::string& name) {
    return document_.FindMember(node, name).has_value();
  };
  if (document_[node].kind == kObject && std::ranges::all_of(step.names, has)) next_.Add(node);
}

// Between a scan and another step, Jayway ignores indexes and takes all elements. Only a last step
// that picks members makes up for that, and only for a single index.
void PathFinder::SelectScannedElements(std::span<const Step> steps, Node node) {
  if (document_[node].kind != kArray) return;
  const bool compares = steps.size() == 2 && steps[1].picks_members();
  const int32_t wanted = steps[0].indexes.size() == 1 ? steps[0].indexes[0] : -1;
  int32_t index = 0;
  for (Node at = node + 1; at != document_.After(node); at = document_.After(at), ++index) {
    if (!compares || index == wanted || document_[at].kind != kObject) next_.Add(at);
  }
}

void PathFinder::ListChildren(Node node, ArenaVector<Node>& children) {
  if (document_[node].kind != kObject) {
    const Node end = document_.After(node);
    for (Node at = node + 1; at != end; at = document_.After(at)) children.Add(at);
    return;
  }
  members_.Resize(0);
  document_.ListMembers(node, members_);
  std::ranges::sort(members_.From(0), {}, &Member::first_name);
  for (const Member& member : members_.From(0)) children.Add(member.value);
}

}  // namespace millrace::json
