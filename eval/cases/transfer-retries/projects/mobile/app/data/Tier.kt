package app.data

import java.time.Duration

enum class Tier(val span: Duration) {
    Brief(Duration.ofSeconds(5)),
    Steady(Duration.ofMinutes(20)),
    Fixed(Duration.ofDays(1)),
}
