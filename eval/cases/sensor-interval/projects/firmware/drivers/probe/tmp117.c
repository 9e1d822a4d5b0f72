#include <mcu_sdk.h>
#include "board.h"
#include "pins.h"

int16_t probe_read(void) { return (int16_t)i2c_read16(PROBE_ADDRESS, 0) * 100 / 128; }
