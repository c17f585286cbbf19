#include <algorithm>
#include <atomic>
#include <bit>
#include <cstring>

#include "host/io/mesh_elements.hpp"

namespace facewright::io {
namespace {

/// Calls use(a zero of that type).
template <class Use>
auto with_type(Scalar type, const Use& use) {
  switch (type) {
    case Scalar::int8: return use(std::int8_t{});
    case Scalar::uint8: return use(std::uint8_t{});
    case Scalar::int16: return use(std::int16_t{});
    case Scalar::uint16: return use(std::uint16_t{});
    case Scalar::int32: return use(std::int32_t{});
    case Scalar::uint32: return use(std::uint32_t{});
    case Scalar::float32: return use(float{});
    case Scalar::float64: break;
  }
  return use(double{});
}

Index size_of(Scalar type) {
  return with_type(type, [](auto zero) { return Index{sizeof zero}; });
}

template <class T>
T load_scalar(const char* source, bool big_endian) {
  std::array<char, sizeof(T)> bytes;
  std::memcpy(bytes.data(), source, sizeof(T));
  if (big_endian) std::ranges::reverse(bytes);
  return std::bit_cast<T>(bytes);
}

class BinaryElements {
 public:
  BinaryElements(const kernels::Workers& workers, const InputFile& file, Index begin, bool big_endian)
      : workers_(workers), file_(file), offset_(begin), big_endian_(big_endian) {}

  void read(const Element& element) {
    if (element.count == 0 || element.properties.empty()) return;
    if (!read_alike(element)) read_one_by_one(element);
  }

  MeshFile finish() { return join_pieces(workers_, file_, {&piece_, 1}); }

 private:
  /// Where a property's values start in a record, and how many there are.
  struct Field {
    Index offset, length;
  };

  double value(const char* source, Scalar type) const {
    return with_type(type, [&](auto zero) -> double { return load_scalar<decltype(zero)>(source, big_endian_); });
  }

  /// Returns the size of the record at the start of `bytes`, or 0 if it is not all there.
  Index lay_out(const Element& element, std::span<const char> bytes, std::vector<Field>& fields) const {
    fields.clear();
    Index size = 0;
    for (const auto& [role, type, length_type] : element.properties) {
      const Index start = size + (length_type ? size_of(*length_type) : 0);
      if (start > std::ssize(bytes)) return 0;
      const auto length = length_type ? static_cast<Index>(value(&bytes[size], *length_type)) : 1;
      if (length < 0) refuse_file(file_, "a list has a negative length");
      fields.push_back({start, length});
      size = start + length * size_of(type);
    }
    return size <= std::ssize(bytes) ? size : 0;
  }

  Array<char> load(Index most_bytes) const {
    Array<char> bytes(std::min(most_bytes, file_.size() - offset_));
    file_.read(offset_, bytes);
    return bytes;
  }

  /// Calls take(i, the value at `source` in record i), with the type settled outside the loop.
  template <class Take>
  void read_column(const char* source, Index count, Index stride, Scalar type, const Take& take) const {
    with_type(type, [&](auto zero) {
      if (big_endian_) {
        for (Index i = 0; i < count; ++i) take(i, load_scalar<decltype(zero)>(source + i * stride, true));
      } else {
        for (Index i = 0; i < count; ++i) take(i, load_scalar<decltype(zero)>(source + i * stride, false));
      }
    });
  }

  /// Returns whether the property has the field's length in each of the records.
  bool read_field(const Property& property, Field field, const char* records, Index first, Index count, Index stride) {
    const char* const source = records + field.offset;
    if (property.length_type) {
      Index odd = 0;
      read_column(source - size_of(*property.length_type), count, stride, *property.length_type,
                  [&](Index /*i*/, auto length) { odd += static_cast<Index>(length) != field.length; });
      if (odd > 0) return false;
    }
    if (property.role == Property::corners) {
      Triangle* const triangles = &piece_.mesh.triangles[first];
      for (Index k = 0; const auto corner : {&Triangle::a, &Triangle::b, &Triangle::c}) {
        read_column(source + k++ * size_of(property.type), count, stride, property.type,
                    [=](Index i, auto vertex) { triangles[i].*corner = static_cast<std::int32_t>(+vertex); });
      }
    } else if (property.role != Property::unused) {
      Point* const vertices = &piece_.mesh.vertices[first];
      const auto axis = std::array{&Point::x, &Point::y, &Point::z}[property.role];
      read_column(source, count, stride, property.type, [=](Index i, auto mm) { vertices[i].*axis = mm; });
    }
    return true;
  }

  /// Nearly always, all records are laid out like the first and all polygons are triangles. Then threads can share
  /// them, and write straight into the mesh. False if that is not so.
  bool read_alike(const Element& element) {
    constexpr Index longest_record = 4096;
    std::vector<Field> fields;
    const Index stride = lay_out(element, load(longest_record), fields);
    if (stride == 0 || element.count * stride > file_.size() - offset_) return false;
    for (std::size_t k = 0; k < fields.size(); ++k) {
      if (element.properties[k].role == Property::corners && fields[k].length != 3) return false;
    }
    const bool is_face = element.kind == Element::Kind::face;
    if (is_face) piece_.mesh.triangles.resize(element.count);
    if (element.kind == Element::Kind::vertex) piece_.mesh.vertices.resize(element.count);

    std::atomic<bool> alike = true;
    for_each_record_block(workers_, file_, offset_, element.count, stride,
                          [&](Index first, Index count, const char* records) {
                            for (std::size_t k = 0; k < fields.size() && alike; ++k) {
                              if (!read_field(element.properties[k], fields[k], records, first, count, stride))
                                alike = false;
                            }
                          });
    if (!alike) return false;
    if (is_face) piece_.polygons = element.count;
    offset_ += element.count * stride;
    return true;
  }

  void read_record(const Element& element, const char* record, std::span<const Field> fields) {
    std::array<double, 3> xyz{};
    for (std::size_t k = 0; k < fields.size(); ++k) {
      const Property& property = element.properties[k];
      const char* source = record + fields[k].offset;
      const auto next = [&] { return value(std::exchange(source, source + size_of(property.type)), property.type); };
      if (property.role == Property::corners) {
        if (fields[k].length > max_polygon_corners) refuse_file(file_, describe_corner_count(fields[k].length));
        piece_.add_polygon(fields[k].length, [&] { return static_cast<std::int32_t>(static_cast<Index>(next())); });
        require_mesh_limits(file_, 0, std::ssize(piece_.mesh.triangles));
      } else if (property.role != Property::unused) {
        xyz[property.role] = next();
      }
    }
    if (element.kind == Element::Kind::vertex) piece_.mesh.vertices.push_back({xyz[0], xyz[1], xyz[2]});
  }

  void read_one_by_one(const Element& element) {
    if (element.kind == Element::Kind::face) piece_.mesh.triangles.clear();
    if (element.kind == Element::Kind::vertex) piece_.mesh.vertices.clear();
    std::vector<Field> fields;
    for (Index done = 0; done < element.count;) {
      const Array<char> bytes = load(mesh_block_bytes);
      std::span<const char> rest = bytes;
      for (Index size = 0; done < element.count && (size = lay_out(element, rest, fields)) > 0; ++done) {
        read_record(element, rest.data(), fields);
        rest = rest.subspan(size);
      }
      if (rest.size() == bytes.size()) refuse_short_file(file_, element);
      offset_ += std::ssize(bytes) - std::ssize(rest);
    }
  }

  const kernels::Workers& workers_;
  const InputFile& file_;
  Index offset_;
  bool big_endian_;
  MeshPiece piece_;
};

}  // namespace

MeshFile read_binary_elements(const kernels::Workers& workers, const InputFile& file, Index begin,
                              std::span<const Element> elements, bool big_endian) {
  require_element_limits(file, elements);
  BinaryElements reader(workers, file, begin, big_endian);
  for (const Element& element : elements) reader.read(element);
  return reader.finish();
}

}  // namespace facewright::io
