#include "state/row_sequence.h"

#include <gtest/gtest.h>

#include <random>
#include <vector>

namespace millrace {
namespace {

// A row's size stands for the row.
class RowSequenceTest : public testing::Test {
 protected:
  void Insert(size_t position) {
    rows_.Insert(static_cast<uint32_t>(position), {nullptr, ++last_, false}, pool_);
    model_.insert(model_.begin() + static_cast<ptrdiff_t>(position), last_);
  }

  void PopBack() {
    ASSERT_EQ(rows_[rows_.size() - 1].size, model_.back());
    rows_.PopBack(pool_);
    model_.pop_back();
  }

  void ExpectTheModel() {
    std::vector<uint32_t> walked;
    std::vector<uint32_t> indexed;
    indexed.reserve(rows_.size());
    rows_.ForEach([&](const KeptBytes& row) { walked.push_back(row.size); });
    for (uint32_t i = 0; i < rows_.size(); ++i) indexed.push_back(rows_[i].size);
    EXPECT_EQ(walked, model_);
    EXPECT_EQ(indexed, model_);
  }

  MemoryPool pool_;
  RowSequence rows_;
  std::vector<uint32_t> model_;
  uint32_t last_ = 0;
};

TEST_F(RowSequenceTest, GrowsSlidesAndShrinksAsAVectorDoes) {
  std::mt19937 random(7);
  for (const size_t limit : {1, 10, 127, 128, 129, 8'129, 12'000}) {
    for (int place = 0; place < 4; ++place) {
      for (size_t step = 0; step < 2 * limit + 300; ++step) {
        const size_t size = model_.size();
        Insert(place == 0 ? 0 : place == 1 ? size : place == 2 ? size / 2 : random() % (size + 1));
        if (size == limit) PopBack();
      }
      ExpectTheModel();
      while (!model_.empty()) PopBack();
      ExpectTheModel();
    }
  }
}

TEST_F(RowSequenceTest, AnInsertionMovesOnlyAShortRun) {
  for (int i = 0; i < 20'000; ++i) Insert(0);
  const KeptBytes* far = &rows_[1'000];
  Insert(0);
  EXPECT_EQ(&rows_[1'001], far);
}

TEST_F(RowSequenceTest, GivesItsMemoryBack) {
  size_t reserved = 0;
  for (int round = 0; round < 20; ++round) {
    for (size_t i = 0; i < 20'000; ++i) Insert(i);
    if (round == 0) reserved = pool_.reserved_bytes();
    EXPECT_LE(pool_.reserved_bytes(), reserved);
    while (round % 2 == 0 && !model_.empty()) PopBack();
    rows_.Clear(pool_);
    model_.clear();
    ExpectTheModel();
  }
}

}  // namespace
}  // namespace millrace
