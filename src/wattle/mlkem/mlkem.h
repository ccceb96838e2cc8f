#ifndef WATTLE_MLKEM_H
#define WATTLE_MLKEM_H

#include "../core/base.h"

#endif
