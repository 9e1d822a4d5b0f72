#pragma once

#define CORE_HZ 4000000
#define SETTLE_S 1800
#define QUORUM 20
