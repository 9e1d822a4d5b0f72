#pragma once
#include <stdint.h>

typedef struct {
  uint32_t period;
  int16_t offset;
} settings_t;

extern settings_t settings;

void settings_load(void);
void settings_apply(uint32_t period, int16_t offset);
