package app.nav

enum class Screen { Home, Send, Payees, Help, Settings }
