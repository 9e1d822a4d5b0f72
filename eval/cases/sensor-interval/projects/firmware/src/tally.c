#include "tally.h"

tally_t tally;
