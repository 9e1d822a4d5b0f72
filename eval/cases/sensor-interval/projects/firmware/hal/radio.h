#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum { RADIO_OK, RADIO_NO_ANSWER, RADIO_UNKNOWN_PEER } radio_result_t;
typedef struct {
  bool has_settings;
  uint32_t period;
  int16_t offset;
} ack_t;

void radio_on(void);
void radio_off(void);
void radio_join(void);
radio_result_t radio_send(const void *body, size_t size, ack_t *ack);
