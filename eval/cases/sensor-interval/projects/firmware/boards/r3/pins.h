#pragma once

#define PIN_LED 4
#define PIN_BUTTON 5
#define PIN_BATTERY 11
#define PROBE_ADDRESS 0x48
