// Makes five sizes for the population that it is given, or else for 200 simulated faces.
#include <facewright/facewright.hpp>
#include <iostream>

int main(int argc, char** argv) try {
  namespace fw = facewright;
  const fw::Executor executor;
  const fw::Population crew =
      argc > 1 ? fw::read_population(executor, argv[1]) : fw::synthesise_population(executor, {.count = 200});
  const fw::Sizing sizing = fw::size_population(executor, crew, {.clustering = {.clusters = 5}});
  for (const fw::Size& size : sizing.sizes) std::cout << size.length << " mm: " << size.tariff_percent << "%\n";
} catch (const facewright::Error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
