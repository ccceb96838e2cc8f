#ifndef WATTLE_RLWE_H
#define WATTLE_RLWE_H

#include "../core/base.h"

#endif
