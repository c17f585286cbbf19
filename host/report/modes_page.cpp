#include "host/report/modes_page.hpp"

#include "host/report/mode_figures.hpp"
#include "host/report/wording.hpp"

namespace facewright::report {

std::string modes_page(const SurfaceModes& surface, const Ranges& ranges, const RunFacts& run) {
  Page page = start_page("Bending modes", "A table of points", run);
  page.key_figures({{grouped(std::ssize(surface.points)), "points"},
                    {significant(surface.residuals.sill, 4) + " mm²", "sill, after the quadratic trend"},
                    {html("{}, {} mm", significant(ranges.x, 5), significant(ranges.y, 5)), "ranges along x and y"}});
  add_surface_figures(page, surface, Viewpoint::map);
  add_closing_sections(page, run, {});
  return page.text();
}

}  // namespace facewright::report
