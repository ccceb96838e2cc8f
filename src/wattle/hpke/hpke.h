#ifndef WATTLE_HPKE_H
#define WATTLE_HPKE_H

#include "../core/base.h"

#endif
