#include <stddef.h>
#include <stdint.h>

uint8_t crc8(const uint8_t *bytes, size_t size) {
  uint8_t crc = 0xff;
  while (size--) {
    crc ^= *bytes++;
    for (int i = 0; i < 8; i++) crc = crc & 0x80 ? crc << 1 ^ 0x31 : crc << 1;
  }
  return crc;
}
