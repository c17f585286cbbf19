// The outside of a plug: the shape of the mask's hard shell.
#pragma once

#include <vector>

#include "facewright/plug.hpp"
#include "host/plug/envelope.hpp"

namespace facewright::plug {

struct Shell {
  /// From the edge, just above the outer curve, to the rim of the valve face. Each is higher than the last and nearer
  /// to the axis, so there is no undercut.
  std::vector<Ring> rings;
  double flare;

  double top() const { return rings.back().front().z; }
};

struct Socket {
  double radius, depth;
};

/// Throws OptionError if the depth or the sections leave no room for the envelope or the socket.
Shell raise_shell(const Meridians& meridians, const Ring& outer, const Envelope& envelope, Socket socket,
                  const PlugOptions& options);

}  // namespace facewright::plug
