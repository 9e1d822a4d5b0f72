package app.home

import androidx.lifecycle.ViewModel
import app.data.Feed
import app.format.money

class HomeViewModel(private val feed: Feed) : ViewModel() {
    suspend fun rows() = feed.items().map { "${it.payee}  ${money(it.cents)}" }
}
