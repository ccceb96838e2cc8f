#ifndef WATTLE_NTRU_H
#define WATTLE_NTRU_H

#include "../core/base.h"

#endif
