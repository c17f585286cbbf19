// The whole public API.
#pragma once

#include "facewright/array.hpp"
#include "facewright/buffer.hpp"
#include "facewright/error.hpp"
#include "facewright/executor.hpp"
#include "facewright/fuzzy_c_means.hpp"
#include "facewright/inspection.hpp"
#include "facewright/io.hpp"
#include "facewright/jobs.hpp"
#include "facewright/klt.hpp"
#include "facewright/kriging.hpp"
#include "facewright/population.hpp"
#include "facewright/preparation.hpp"
#include "facewright/sizing.hpp"
#include "facewright/status.hpp"
#include "facewright/synthesis.hpp"
