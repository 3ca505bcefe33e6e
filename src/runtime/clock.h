#pragma once
#include "io/clock.h"
