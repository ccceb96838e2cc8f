#ifndef WATTLE_SNTRUP_H
#define WATTLE_SNTRUP_H

#include "../core/base.h"

#endif
