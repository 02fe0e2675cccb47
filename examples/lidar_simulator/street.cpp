#include <utility>

#include "scene.hpp"

namespace simulator {
namespace {

// Distances from the middle of the road.
constexpr double kKerb = 5.4;
constexpr double kHouseFront = 9.3;
constexpr double kStreetEnd = 80;

/// One side of the street. Its boxes are placed by x, distance from the middle, and height.
class Side {
 public:
  Side(Scene& scene, double sign) : scene_(scene), sign_(sign) {}

  void add_pavement() { add({-kStreetEnd, kKerb, 0}, {kStreetEnd, 30, 0.14}, 0.3F); }

  void add_house(double x, double setback, double height) {
    const double front = kHouseFront + setback;
    add({x, front, 0}, {x + 12.5, front + 10, height}, 0.55F);
    add({x + 4, front - 1.1, 3.1}, {x + 8, front, 4.2}, 0.65F);  // A balcony.
  }

  void add_car(double x) {
    add({x, kKerb - 2, 0.25}, {x + 4.4, kKerb - 0.2, 0.9}, 0.8F);
    add({x + 1.1, kKerb - 1.9, 0.9}, {x + 3.6, kKerb - 0.3, 1.45}, 0.1F);
  }

  void add_lamp(double x) { add({x, kKerb + 0.3, 0}, {x + 0.15, kKerb + 0.45, 6.5}, 0.7F); }

  void add_tree(double x) {
    add({x - 0.2, kKerb + 1, 0}, {x + 0.2, kKerb + 1.4, 3}, 0.25F);
    scene_.crowns.push_back({{x, sign_ * (kKerb + 1.2), 4.4}, 2.1});
  }

 private:
  void add(Vector min, Vector max, float reflectivity) {
    min[1] *= sign_;
    max[1] *= sign_;
    if (sign_ < 0) std::swap(min[1], max[1]);
    scene_.boxes.push_back({min, max, reflectivity});
  }

  Scene& scene_;
  double sign_;
};

void furnish(Side side, double first_lot) {
  constexpr double kLotWidth = 15.2;
  side.add_pavement();
  for (int lot = 0; lot < 9; ++lot) {
    const double x = first_lot + kLotWidth * lot;
    side.add_house(x, 0.8 * (lot % 3), 7.5 + 2.9 * (lot % 4));
    if (lot % 3 != 1) side.add_car(x + 2.5);
    if (lot % 2 == 0) {
      side.add_tree(x + 11.5);
    } else {
      side.add_lamp(x + 11.5);
    }
  }
}

}  // namespace

Scene street() {
  Scene scene;
  scene.boxes.push_back({{-kStreetEnd, -kKerb, -1}, {kStreetEnd, kKerb, 0}, 0.15F});
  furnish(Side(scene, 1), -66);
  furnish(Side(scene, -1), -58.5);
  return scene;
}

}  // namespace simulator
