#pragma once

#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "track/comparison.hpp"

// From pairs of times to a ratio and its interval.
namespace gradus::track {

// The chance that any interval of a suite misses its true ratio, at any moment of a comparison.
inline constexpr double kSuiteErrorRate = 0.01;

// Interpolates between the values, which are sorted and not empty.
double quantile(std::span<const double> sorted, double fraction);

// New over old. A loop that was optimised away takes no time, and two of those are the same.
double time_ratio(double old_ns, double new_ns);

// A sign test that may be looked at after every sample (a confidence sequence).
//
// Each sample falls above the true median like a fair coin, whatever the noise looks like.
// A gambler who bets on "above" therefore multiplies her stake by 1/e with a chance of at most e,
// however long she plays (Ville's inequality). Any value against which she has won that much is
// below the median. Those are the values below the k-th smallest sample, for a k found here.
class SignTest {
 public:
  // The chance of ever missing the median, on either side.
  explicit SignTest(double error_rate);

  // The interval runs from the k-th smallest to the k-th largest sample. 0: too few samples.
  std::size_t rank(std::size_t samples);

  std::size_t fewest_samples();

  // About how many samples rule out a value that has `share` of them on one side.
  double samples_needed(double share) const;

 private:
  double goal_;  // The logarithm of the winnings that count as proof.
  std::vector<std::size_t> ranks_{0};
};

// The tests for one suite, which divide `share` of kSuiteErrorRate between them.
struct SuiteTests {
  SuiteTests(std::size_t benchmarks, double share);

  SignTest fastest;
  SignTest mean;
};

// What the pairs so far say about one benchmark.
//
// A process gives the times of a few short repetitions. Noise only adds time, so the fastest is
// by far the steadiest, and the interval comes from it. But it would overlook work that is done
// only now and then. So the interval is stretched to hold the median ratio of the means too,
// and once the means are proved to differ, they take over.
class Evidence {
 public:
  // A quick pair is too short to say anything about the means. The first pair is not one.
  void add(std::span<const double> old_ns, std::span<const double> new_ns, bool quick = false);

  std::size_t pairs() const { return fastest_.ratios.size(); }

  std::size_t pairs_above(double ratio) const;

  // These need a pair.
  Estimate estimate(SuiteTests& tests) const;
  std::pair<double, double> old_and_new_ns(SuiteTests& tests) const;

 private:
  struct Series {
    std::vector<double> ratios;  // Sorted.
    std::vector<double> old_times;
    std::vector<double> new_times;

    void add(double old_ns, double new_ns);
    Estimate estimate(SignTest& test) const;
  };

  bool means_differ(SuiteTests& tests) const;

  Series fastest_;
  Series means_;
};

}  // namespace gradus::track
