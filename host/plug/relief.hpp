// A surface as its distance from the centre, on a grid of sites. See host/seal/skin.hpp for what a site is.
#pragma once

#include <span>
#include <vector>

#include "host/plug/meridians.hpp"
#include "host/seal/skin.hpp"

namespace facewright::plug {

using seal::Skin;

class Relief {
 public:
  /// Covers the sites in a box, with nodes at multiples of `step`. Its radii start at 0.
  Relief(const Box& sites, double step);

  int rows() const { return rows_; }
  int columns() const { return columns_; }
  double step() const { return step_; }
  Point site(int row, int column) const { return {step_ * (first_row_ + row), step_ * (first_column_ + column), 0}; }
  /// The row and column, as x and y, at which a site lies.
  Point place(Point site) const { return {site.x / step_ - first_row_, site.y / step_ - first_column_, 0}; }
  double& operator()(int row, int column) { return radii_[row * columns_ + column]; }
  double operator()(int row, int column) const { return radii_[row * columns_ + column]; }

  /// Calls visit(row, column) for each node.
  template <class Visit>
  void for_each(const Visit& visit) const {
    for (int row = 0; row < rows_; ++row) {
      for (int column = 0; column < columns_; ++column) visit(row, column);
    }
  }

  /// Bicubic between nodes, and level beyond them.
  double radius(Point site) const;
  Point at(Point site) const { return radius(site) * Skin::direction_of(site); }

 private:
  double step_;
  int first_row_, first_column_, rows_, columns_;
  std::vector<double> radii_;
};

/// The sites of the points, and `margin` more on each side.
Box sites_around(std::span<const Point> points, double margin);

/// A smooth surface through the points.
Relief relief_through(std::span<const Point> points, const Box& sites);

/// The scan where it has skin. Elsewhere the smooth surface, shifted to meet the scan's edge.
Relief relief_of_scan(const Skin& scan, const Relief& smooth, const Box& sites);

}  // namespace facewright::plug
