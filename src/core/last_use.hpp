#pragma once

#include <memory>

#include "core/stream_state.hpp"

namespace cistern::detail {

/// Orders the work on one object when its caller moves from stream to stream.
class LastUse {
 public:
  /// Makes `stream` wait for the stream that came before it. Free if they are the same.
  void pass_to(StreamRef stream) {
    StreamState& next = StreamState::of(stream);
    if (stream_.get() == &next) return;
    if (stream_) next.wait_for(stream_->mark());
    stream_ = next.shared_from_this();
  }

 private:
  std::shared_ptr<StreamState> stream_;
};

}  // namespace cistern::detail
