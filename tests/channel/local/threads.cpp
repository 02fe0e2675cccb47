#include <condition_variable>
#include <mutex>
#include <thread>

#include "channel/behaviour/sides.hpp"
#include "channel/runtime_folder.hpp"

namespace cistern::test {
namespace {

class TwoThreads final : public Setting {
 public:
  void meet() override {
    std::unique_lock lock(mutex_);
    const int goal = (++arrivals_ + 1) / 2 * 2;
    changed_.notify_all();
    changed_.wait(lock, [&] { return arrivals_ >= goal || finished_; });
    if (arrivals_ < goal) throw Error("the other side has ended");
  }

  std::optional<Cluster> cluster() const override { return std::nullopt; }
  Scope scope() const override { return Scope::Local; }

  void play(const Play& part) {
    try {
      part(*this);
    } catch (const std::exception& error) {
      ADD_FAILURE() << error.what();
    }
    const std::lock_guard lock(mutex_);
    finished_ = true;
    changed_.notify_all();
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  int arrivals_ = 0;
  bool finished_ = false;
};

}  // namespace

void run_sides(const Play& sending, const Play& receiving) {
  const RuntimeFolder folder;
  TwoThreads setting;
  std::thread sender([&] { setting.play(sending); });
  setting.play(receiving);
  sender.join();
  EXPECT_THAT(folder.files(), testing::IsEmpty());
}

}  // namespace cistern::test
