#pragma once
#include <stdbool.h>
#include <stdint.h>

typedef struct __attribute__((packed)) {
  uint8_t slot_a;
  int16_t slot_b;
  uint8_t crc;
} nvram_page_t;

bool nvram_read(nvram_page_t *page);
void nvram_write(const nvram_page_t *page);
