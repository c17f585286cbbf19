#include "host/report/canvas.hpp"

#include <stb/stb_image_write.h>

#include "host/report/html.hpp"

namespace facewright::report {

Canvas::Canvas(int width, int height, int channels, std::uint8_t background)
    : width_(width),
      height_(height),
      channels_(channels),
      values_(Index{width} * height * channels, background),
      depths_(Index{width} * height, -HUGE_VALF) {}

std::string Canvas::jpeg_url(int quality) const {
  std::string bytes;
  const auto append = [](void* to, void* data, int size) {
    static_cast<std::string*>(to)->append(static_cast<char*>(data), size);
  };
  stbi_write_jpg_to_func(append, &bytes, width_, height_, channels_, values_.data(), quality);
  return data_url("image/jpeg", bytes);
}

}  // namespace facewright::report
