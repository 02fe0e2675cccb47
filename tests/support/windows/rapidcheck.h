#pragma once

#include <gtest/gtest.h>

#include <cstdint>
#include <random>
#include <stdexcept>
#include <tuple>

// The little of RapidCheck's interface that the tests use, for a system that has no package of it.
// Every case is of full size, and a failed one is named by its seed, not shrunk.

// NOLINTBEGIN(readability-identifier-naming)
namespace rc {

inline constexpr int kNominalSize = 100;
inline std::mt19937_64 random_source;

namespace gen {

template <class T>
struct Range {
  T operator*() const {
    const auto count = static_cast<std::uint64_t>(end) - static_cast<std::uint64_t>(first);
    return static_cast<T>(first + random_source() % count);
  }

  T first;
  T end;
};

template <class T>
struct Any {
  T operator*() const {
    return static_cast<T>(random_source() >> (std::is_same_v<T, bool> ? 63 : 0));
  }
};

template <class T>
Range<T> inRange(T first, T end) {
  return {first, end};
}

template <class T>
Any<T> arbitrary() {
  return {};
}

auto resize(int /*size*/, auto generator) { return generator; }
auto noShrink(auto generator) { return generator; }

}  // namespace gen

template <class Property, class... Arguments>
void run_case(const Property& property, void (Property::*)(Arguments...) const) {
  std::apply(property, std::tuple<Arguments...>{*gen::arbitrary<Arguments>()...});
}

template <class Property>
testing::AssertionResult check(const Property& property) {
  for (int seed = 0; seed < 40; ++seed) {
    random_source.seed(seed);
    try {
      run_case(property, &Property::operator());
    } catch (const std::exception& error) {
      return testing::AssertionFailure() << "seed " << seed << ": " << error.what();
    }
  }
  return testing::AssertionSuccess();
}

}  // namespace rc
// NOLINTEND(readability-identifier-naming)

#define RC_ASSERT(...) ((__VA_ARGS__) ? void() : throw std::logic_error(#__VA_ARGS__))
#define RC_ASSERT_THROWS_AS(expression, Exception) \
  EXPECT_THROW(static_cast<void>(expression), Exception)
