#pragma once
#include <stdint.h>

void link_send(int16_t centi_celsius);
