package app.di

import app.api.BankApi
import app.data.Feed
import app.data.Shelf

class Graph(val api: BankApi) {
    private val shelf = Shelf()
    val feed = Feed(shelf, api::history)
}
