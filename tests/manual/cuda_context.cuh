#pragma once

// What the fragments that need nvcc assume. See context.hpp.

namespace manual {

namespace adapters_md {
extern std::vector<int> values;
}

namespace buffers_md {
extern std::vector<float> pixels;
__global__ void keep_bright(const float* image, cistern::Appender<float> out) {
  out.push(image[threadIdx.x]);
}
}  // namespace buffers_md

namespace channels_md {
__global__ void measure(float* ranges) { ranges[threadIdx.x] = 1; }
}  // namespace channels_md

}  // namespace manual
