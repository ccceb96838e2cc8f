#ifndef WATTLE_LINK_H
#define WATTLE_LINK_H

#include "../core/base.h"

#endif
