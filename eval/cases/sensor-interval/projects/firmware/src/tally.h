#pragma once
#include <stdint.h>

typedef struct {
  uint32_t good, bad, presses;
} tally_t;

extern tally_t tally;
