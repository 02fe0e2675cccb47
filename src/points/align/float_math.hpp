#pragma once

#include <array>
#include <cstdint>
#include <cstring>

#include "cistern/core/host_device.hpp"

// `Real` is a float or, on the CPU, a vector of them, one for each of several points. The search
// uses only operations whose results IEEE 754 fixes, so every backend gets the same bits.

namespace cistern::detail::align {

template <class Real>
using VectorOf = std::array<Real, 3>;

template <class Real>
using SymmetricOf = std::array<Real, 6>;  ///< xx, xy, xz, yy, yz, zz

using Vector = VectorOf<float>;
using Symmetric = SymmetricOf<float>;

/// exp(-x) within 2e-5 of itself, or 0 if that is below 1e-9. `Bits` is as wide as `Real`.
template <class Bits, class Real>
CISTERN_HOST_DEVICE Real falloff(Real x) {
  constexpr float kRounder = 0x1.8p23F + 127;  // Leaves a float's exponent in the low bits.
  const Real zero{};
  const Real t = (x > zero ? (x < 21.0F ? x : zero) : zero) * -1.44269504F;
  const Real rounded = t + kRounder;
  const Real f = t - (rounded - kRounder);
  Bits bits;
  std::memcpy(&bits, &rounded, sizeof bits);
  bits <<= 23;
  Real power;
  std::memcpy(&power, &bits, sizeof power);
  const Real high = (0.240240986F + f * 0.055906425F) + f * f * 0.009582853F;
  return x < 21.0F ? power * ((1.0F + f * 0.693124193F) + f * f * high) : zero;
}

template <class Real>
CISTERN_HOST_DEVICE Real dot(const VectorOf<Real>& a, const VectorOf<Real>& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

template <class Real>
CISTERN_HOST_DEVICE VectorOf<Real> cross(const VectorOf<Real>& a, const VectorOf<Real>& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

template <class Real>
CISTERN_HOST_DEVICE VectorOf<Real> times(const SymmetricOf<Real>& m, const VectorOf<Real>& v) {
  return {dot(v, {m[0], m[1], m[2]}), dot(v, {m[1], m[3], m[4]}), dot(v, {m[2], m[4], m[5]})};
}

CISTERN_HOST_DEVICE Symmetric squared(const Symmetric& m) {
  const Vector x = {m[0], m[1], m[2]};
  const Vector y = {m[1], m[3], m[4]};
  const Vector z = {m[2], m[4], m[5]};
  return {dot(x, x), dot(x, y), dot(x, z), dot(y, y), dot(y, z), dot(z, z)};
}

}  // namespace cistern::detail::align
