#pragma once
#include <stdint.h>

void board_init(void);
void board_sleep_seconds(uint32_t seconds);
int16_t probe_read(void);
