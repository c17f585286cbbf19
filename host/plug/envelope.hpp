// The room that a shell must leave round the cavity and the band.
#pragma once

#include <span>
#include <vector>

#include "host/plug/meridians.hpp"

namespace facewright::plug {

class Envelope {
 public:
  Envelope(const Meridians& meridians, std::span<const Ring> cavity, std::span<const Ring> band, double socket_radius);

  /// Heights 1 mm apart, lowest first.
  int levels() const { return static_cast<int>(reaches_.columns); }
  double height(int level) const { return floor_ + level; }
  /// How far from the axis it extends, at this level or above.
  double reach(int meridian, int level) const { return reaches_(meridian, level); }

  double top() const { return top_; }
  /// The lowest that the socket's floor may lie.
  double top_under_socket() const { return top_under_socket_; }

 private:
  void add_ball(const Meridians& meridians, int own_meridian, Point centre, double radius);

  double floor_ = infinity, top_ = 0, top_under_socket_ = 0;
  Matrix reaches_;
};

}  // namespace facewright::plug
