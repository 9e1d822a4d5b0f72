package app.settings

data class Preferences(val darkTheme: Boolean = false, val hideBalance: Boolean = false)
