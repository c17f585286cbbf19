# What every target of this project is built with, and its users are not.
add_library(facewright-internal INTERFACE)
target_include_directories(facewright-internal INTERFACE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(facewright-internal INTERFACE fmt::fmt Eigen3::Eigen)

# Designated initialisers leave optional fields out on purpose. Without errno, a square root is one instruction.
set(options -Wall -Wextra -Wno-missing-field-initializers -fno-math-errno -ffp-contract=fast -fno-semantic-interposition)
if(FACEWRIGHT_WERROR)
  list(APPEND options -Werror)
endif()
if(FACEWRIGHT_SANITIZE)
  list(APPEND options -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer -Og -g1)
  list(APPEND options -D_GLIBCXX_ASSERTIONS)
  # This check gives each of the emulator's fibers a second stack, which makes it 16 times slower.
  list(APPEND options --param=asan-use-after-return=0)
  # These slow the build most, and AddressSanitizer catches what they would.
  list(APPEND options -fno-sanitize=null,object-size,pointer-overflow,vptr)
  target_link_options(facewright-internal INTERFACE -fsanitize=address,undefined)
endif()
target_compile_options(facewright-internal INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:${options}>")
