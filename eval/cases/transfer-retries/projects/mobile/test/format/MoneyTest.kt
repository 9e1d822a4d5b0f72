package app.format

import kotlin.test.Test
import kotlin.test.assertEquals

class MoneyTest {
    @Test fun keepsCents() = assertEquals("€12.05", money(1205))
}
