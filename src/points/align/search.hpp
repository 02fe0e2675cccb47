#pragma once

#include "points/align/newton.hpp"

namespace cistern::detail::align {

struct Job {
  Scan scan;  ///< Not empty.
  std::array<Level, kMaxLevels> levels;
  std::uint32_t level_count;
  std::uint32_t max_iterations;
  Rigid guess;  ///< With the scan's origin as the pivot.
};

struct Outcome {
  Rigid pose;
  Point pivot;
  Sums scored;  ///< Of every point, at `pose` and the finest leaf.
  Sums judged;
  std::uint32_t iterations;
  std::uint32_t out_of_iterations;
};

/// Decides each pass from the sums of the one before. On a GPU every block runs its own copy.
class Search {
 public:
  enum class Stage : std::uint8_t {
    Guess,   ///< Scores the guess at the finest leaf.
    Coarse,  ///< Descends on a sample, at each leaf in turn.
    Again,   ///< Descends from the guess at the finest leaf, as the coarser ones led astray.
    Polish,  ///< Descends on every point.
    Measure,
    Judge,
    Done,
  };

  CISTERN_HOST_DEVICE void start(const Job& job, const Point& pivot) {
    guess_ = job.guess;
    for (std::size_t i = 0; i < 3; ++i) {
      for (std::size_t j = 0; j < 3; ++j) guess_.pivot[i] += guess_.rotation[3 * i + j] * pivot[j];
    }
    trial_ = guess_;
    pass_.pivot = pivot;
    iterations_ = 0;
    out_of_iterations_ = false;
    enter(job, job.level_count > 1 ? Stage::Guess : Stage::Again, 0);
  }

  CISTERN_HOST_DEVICE Stage stage() const { return stage_; }
  CISTERN_HOST_DEVICE const Pass& pass() const { return pass_; }

  /// Takes the sums of `pass()` and their `step_for` each blend.
  CISTERN_HOST_DEVICE void advance(const Job& job, const Sums& sums,
                                   const std::array<Step, kBlends>& steps) {
    if (stage_ == Stage::Judge) {
      stage_ = Stage::Done;
    } else if (stage_ == Stage::Measure) {
      enter(job, Stage::Judge, 0);
    } else if (stage_ == Stage::Guess) {
      guess_score_ = sums[Score];
      enter(job, Stage::Coarse, job.level_count - 1);
    } else if (descend(job, sums, steps)) {
      pass_.place(trial_);
    } else if (stage_ == Stage::Polish) {
      enter(job, Stage::Measure, 0);
    } else if (level_ > 0) {
      enter(job, Stage::Coarse, level_ - 1);
    } else if (stage_ == Stage::Coarse && best_score_ < 0.98 * guess_score_) {
      trial_ = guess_;
      enter(job, Stage::Again, 0);
    } else {
      enter(job, Stage::Polish, 0);
    }
  }

  CISTERN_HOST_DEVICE void report(Outcome& outcome) const {
    outcome.pose = trial_;
    outcome.pivot = pass_.pivot;
    outcome.iterations = iterations_;
    outcome.out_of_iterations = out_of_iterations_ ? 1 : 0;
  }

 private:
  static constexpr std::uint32_t kCoarseSample = 2000;
  static constexpr std::uint32_t kFineSample = 4000;
  static constexpr std::uint32_t kMostSampledSteps = 20;

  CISTERN_HOST_DEVICE void enter(const Job& job, Stage stage, std::uint32_t level) {
    stage_ = stage;
    level_ = level;
    best_score_ = -1;
    steps_here_ = 0;
    pass_.level = job.levels[level];
    pass_.purpose = Purpose::Descend;
    if (stage == Stage::Measure) pass_.purpose = Purpose::Measure;
    if (stage == Stage::Judge) pass_.purpose = Purpose::Judge;
    const bool whole = stage == Stage::Polish || stage == Stage::Measure;
    pass_.sample = Sample::of(job.scan.points.count, whole        ? UINT32_MAX
                                                     : level == 0 ? kFineSample
                                                                  : kCoarseSample);
    pass_.place(trial_);
  }

  /// Sets the next trial, and says whether the stage goes on.
  CISTERN_HOST_DEVICE bool descend(const Job& job, const Sums& sums,
                                   const std::array<Step, kBlends>& steps) {
    const bool last = stage_ == Stage::Polish;
    const double tolerance = last ? 0.003 : level_ == 0 ? 0.01 : 0.02;  // In leaves.
    // Points that cross a face change their voxels, so the score is not smooth to the last digit.
    if (sums[Score] >= best_score_ * 0.999) {
      best_ = trial_;
      best_score_ = sums[Score];
      std::size_t which = 0;
      while (which < kBlends && !steps[which].valid) ++which;
      if (which == kBlends) return false;
      step_ = steps[which];
      if (step_.length > 1) scale_step(1 / step_.length);
    } else {
      scale_step(0.35);
    }
    if (iterations_ >= job.max_iterations) {
      out_of_iterations_ = true;
      trial_ = best_;
      return false;
    }
    ++iterations_;
    ++steps_here_;
    trial_ = moved(best_, step_.twist, pass_.level.leaf);
    // For the same reason, the steps may go to and fro across a face without shrinking.
    return step_.length >= (steps_here_ > 8 ? 4 : 1) * tolerance &&
           (last || steps_here_ < kMostSampledSteps);
  }

  CISTERN_HOST_DEVICE void scale_step(double factor) {
    for (double& part : step_.twist) part *= factor;
    step_.length *= factor;
  }

  Pass pass_;
  Stage stage_;
  bool out_of_iterations_;
  std::uint32_t level_;
  std::uint32_t iterations_;
  std::uint32_t steps_here_;
  Rigid guess_;
  Rigid best_;
  Rigid trial_;
  Step step_;
  double guess_score_;
  double best_score_;
};

/// Blocking.
Outcome search_on_cpu(const Job& job, int threads);

}  // namespace cistern::detail::align
