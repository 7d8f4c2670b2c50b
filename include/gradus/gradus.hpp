#pragma once

#include <gradus/activation.hpp>
#include <gradus/fit.hpp>
#include <gradus/gradient.hpp>
#include <gradus/perceptron.hpp>
#include <gradus/samples.hpp>
#include <gradus/standardiser.hpp>
