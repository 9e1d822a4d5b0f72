package app.lock

import java.time.Duration
import java.time.Instant

fun shouldLock(lastTouch: Instant) = Duration.between(lastTouch, Instant.now()) > Duration.ofMinutes(5)
