package app.data

import java.time.Instant

class Shelf {
    private val kept = mutableMapOf<String, Pair<Instant, Any>>()

    @Suppress("UNCHECKED_CAST")
    suspend fun <T : Any> take(name: String, tier: Tier, load: suspend () -> T): T {
        kept[name]?.let { (until, value) -> if (Instant.now() < until) return value as T }
        return load().also { kept[name] = Instant.now() + tier.span to it }
    }

    fun drop(name: String) { kept.remove(name) }
}
