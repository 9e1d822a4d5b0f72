#include <modem_sdk.h>
#include "radio.h"

void radio_on(void) { modem_wake(); }
void radio_off(void) { modem_sleep(); }
void radio_join(void) { modem_handshake(); }
