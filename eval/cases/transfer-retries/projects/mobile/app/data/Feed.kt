package app.data

import app.api.Transfer

class Feed(private val shelf: Shelf, private val source: suspend () -> List<Transfer>) {
    suspend fun items(): List<Transfer> = shelf.take("feed", Tier.Steady, source)

    fun changed() = shelf.drop("feed")
}
