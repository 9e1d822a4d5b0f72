package app.format

import java.math.BigDecimal

fun money(cents: Long): String = "€${BigDecimal.valueOf(cents, 2)}"
